// session.rpc has the methods of @github/copilot-sdk 1.0.15, no more and no fewer, so that a test for one gives
// what it gives under Copilot. The runtime decides which it serves.

/** The names of the methods, by the path to them. */
const METHODS = {
  "": "suspend send sendMessages abort interruptMainTurn cancelAllBackgroundAgents shutdown log",
  accounts: "enumerate get set",
  "accounts.login": "begin advance cancel",
  agent: "list setPrompt getCurrent select deselect reload",
  autopilotObjective: "getState",
  canvas: "list listOpen open close",
  "canvas.action": "invoke",
  commands: "list invoke handlePendingCommand execute enqueue respondToQueuedCommand",
  completions: "getTriggerCharacters request",
  connectors: `getCapabilities getStatus list refresh connect reconnect continueConnection disconnect
    reconcile`,
  contentExclusion: "checkPaths",
  customizations: "reload",
  debug: "collectLogs",
  diagnostics: "configure read",
  eventLog: "read tail registerInterest releaseInterest",
  extensions: "list enable disable reload sendAttachmentsToMessage",
  fleet: "start",
  gitHubAuth: "getStatus setCredentials",
  history: `compact truncate listRewindPoints previewRewind rewind cancelBackgroundCompaction
    abortManualCompaction summarizeForHandoff clearContext`,
  instructions: "getSources reload",
  limitPrediction: "predict",
  lsp: "initialize",
  managedSettings: "get",
  mcp: `list listTools enable disable reload moveLoadingToBackground executeSampling
    cancelSamplingExecution setEnvValueMode removeGitHub startServer restartServer stopServer
    isServerRunning`,
  "mcp.apps": "readResource listTools callTool setHostContext getHostContext diagnose",
  "mcp.headers": "handlePendingHeadersRefreshRequest",
  "mcp.oauth": `handlePendingRequest authenticationStateChanged prepareLogin login probe cancelLogin
    respond`,
  "mcp.resources": "read list listTemplates",
  metadata: `snapshot getClientMetadata updateClientMetadata isProcessing activity contextInfo
    getContextAttribution getContextHeaviestMessages recordContextChange setWorkingDirectory
    recomputeContextTokens`,
  mode: "get set",
  model: "getCurrent switchTo switchAutoTier setAllowedModels setReasoningEffort list",
  name: "get set setAuto",
  options: "update",
  permissions: `configure handlePendingPermissionRequest pendingRequests setApproveAll setMode getMode
    modifyRules setRequired resetSessionApprovals notifyPromptShown`,
  "permissions.folderTrust": "isTrusted addTrusted",
  "permissions.locations": "resolve apply addToolApproval",
  "permissions.paths": "list add updatePrimary isPathWithinAllowedDirectories isPathWithinWorkspace",
  "permissions.urls": "setUnrestrictedMode",
  plan: "read update delete readSqlTodos readSqlTodosWithDependencies",
  plugins: "list install uninstall update enable disable reload",
  "plugins.marketplaces": "list add remove browse refresh",
  provider: "getEndpoint add sync",
  queue: `pendingItems moveItem insertAt removeAt updateText withdrawMessage appendSteering duplicateAt
    setDrainPaused sendNow removeMostRecent clear`,
  remote: "enable disable notifySteerableChanged",
  sandbox: "getEnforcementStatus disableForSession",
  schedule: "list stop",
  shell: "exec kill executeUserRequested cancelUserRequested",
  skills: "list getInvoked enable disable reload ensureLoaded",
  tasks: `startAgent list register update refresh waitForPending getProgress getCurrentPromotable
    promoteToBackground promoteCurrentToBackground cancel remove sendMessage`,
  telemetry: "getEngagementId setFeatureOverrides",
  tools: `execute getBuiltinDescriptors taskCompleteEventData handlePendingToolCall
    initializeAndValidate getCurrentMetadata set updateSubagentSettings`,
  ui: `ephemeralQuery elicitation handlePendingElicitation handlePendingUserInput handlePendingSampling
    handlePendingAutoModeSwitch handlePendingSessionLimitsExhausted handlePendingExitPlanMode
    registerDirectAutoModeSwitchHandler unregisterDirectAutoModeSwitchHandler`,
  usage: "getMetrics",
  visibility: "get set",
  workflow: "run resume getRun listRuns getRunDetail getRunProgress cancel pause log agent",
  "workflow.journal": "get put",
  workspaces: `getWorkspace updateMetadata ensure listFiles readFile createFile statFile createDirectory
    removePath renamePath listCheckpoints readCheckpoint addSummary truncateSummaries
    readAutopilotObjective writeAutopilotObjective deleteAutopilotObjective autopilotObjectiveExists
    saveLargePaste diff`,
};

/**
 * Returns session.rpc.
 * @param {(method: string, params?: object) => Promise<any>} request
 */
export function createRpc(request) {
  /** @type {any} */
  const rpc = {};
  for (const [path, names] of Object.entries(METHODS)) {
    const steps = path.split(".").filter(Boolean);
    let owner = rpc;
    for (const step of steps) owner = owner[step] ??= {};
    for (const name of names.split(/\s+/)) {
      owner[name] = async (/** @type {object} */ params) =>
        request(["session", ...steps, name].join("."), params);
    }
  }
  return rpc;
}
