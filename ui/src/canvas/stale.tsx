import { useSession } from "../session/session";
import { Placeholder } from "../shell/placeholder";
import type { CanvasInstance, ExtensionInfo, Query } from "../wire";
import { AskButton, Failure, useAsk, ViewerHint } from "./ask";
import { Log } from "./log";

/** The request that loads an instance's frame anew, and brings a stale instance back. */
export function reopening({ canvasId, extensionId, instanceId }: CanvasInstance): Query {
  return { type: "open_canvas", canvasId, extensionId, instanceId };
}

interface Diagnosis {
  title: string;
  advice: string;
  problem?: string;
  /** A button that may put it right, or the launcher if a decision is needed first. */
  remedy?: { label: string; request: Query } | "review";
}

function diagnose(
  instance: CanvasInstance,
  extension: ExtensionInfo | undefined,
  watched: boolean,
): Diagnosis {
  const name = instance.extensionName;
  const restart = {
    label: "Restart",
    request: { type: "reload_extensions", extension: instance.extensionId },
  } as const;
  if (!extension) {
    return {
      title: `${name} is no longer installed`,
      advice: "Put its folder back and look again, or close this tab.",
      remedy: { label: "Look again", request: { type: "reload_extensions" } },
    };
  }
  if (extension.status === "disabled") {
    return {
      title: `${name} is turned off`,
      advice: "This canvas comes back when you enable it.",
      remedy: { label: "Enable", request: { type: "enable_extension", extension: extension.id } },
    };
  }
  if (extension.status === "failed") {
    const advice = watched
      ? "Fix the cause and save. It restarts by itself."
      : "Fix the cause, or ask your agent to, and restart it.";
    return { title: `${name} has failed`, advice, problem: extension.problem, remedy: restart };
  }
  if (extension.status === "untrusted" || extension.asks?.env) {
    const advice = "This canvas comes back once you have decided.";
    return { title: `${name} needs your consent`, advice, remedy: "review" };
  }
  if (extension.status !== "starting" && instance.dormant) {
    const advice = `It declares no canvas "${instance.canvasId}" now. Restart it once it does, or close this tab.`;
    return { title: `${name} no longer offers this canvas`, advice, remedy: restart };
  }
  if (extension.status !== "starting" && instance.problem) {
    return {
      title: `${instance.title} did not open again`,
      advice: `${name} is running, but could not bring this canvas back.`,
      problem: instance.problem,
      remedy: { label: "Try again", request: reopening(instance) },
    };
  }
  return {
    title: `Starting ${name}…`,
    advice: "This canvas comes back by itself.",
    problem: extension.problem,
  };
}

/** Says why an instance has nothing to show, and what to do about it. */
export function StaleView({ instance }: { instance: CanvasInstance }) {
  const { extensions } = useSession();
  const asker = useAsk();
  const extension = extensions.all.value.find(({ id }) => id === instance.extensionId);
  const { title, advice, problem, remedy } = diagnose(instance, extension, !!extensions.dev.value);
  const approves = typeof remedy === "object" && remedy.request.type !== "open_canvas";
  return (
    <div class={remedy ? "instance-stale" : "instance-stale placeholder-late"} role="status">
      <Placeholder title={title}>{advice}</Placeholder>
      {problem && <p class="notice notice-error">{problem}</p>}
      {remedy === "review" ? (
        <button type="button" class="button button-small button-primary" onClick={extensions.openLauncher}>
          Review
        </button>
      ) : (
        remedy && (
          <AskButton asker={asker} request={remedy.request} approves={approves} primary>
            {remedy.label}
          </AskButton>
        )
      )}
      {approves && <ViewerHint />}
      {asker.error !== problem && <Failure text={asker.error} />}
      {extension && problem && remedy && <Log extension={extension} />}
    </div>
  );
}
