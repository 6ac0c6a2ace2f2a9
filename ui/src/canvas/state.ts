import { computed, signal } from "@preact/signals";
import type {
  AppTab,
  CanvasInfo,
  CanvasInstance,
  DevState,
  ExtensionCommand,
  ExtensionInfo,
  PendingInstall,
  ServerEvent,
} from "../wire";

/** The page's copy of what the extensions offer and have open. */
export class Extensions {
  /** Undefined until the server has said, which it does just after its snapshot. */
  readonly instances = signal<readonly CanvasInstance[]>();
  /** The views of MCP Apps. */
  readonly apps = signal<readonly AppTab[]>([]);
  readonly catalog = signal<readonly CanvasInfo[]>([]);
  readonly all = signal<readonly ExtensionInfo[]>([]);
  readonly commands = signal<readonly ExtensionCommand[]>([]);
  readonly launcherOpen = signal(false);
  /** The extensions that wait for a decision of the user's. */
  readonly undecided = computed(() => this.all.value.filter(isUndecided));
  /** What agents have asked to install. */
  readonly installs = signal<readonly PendingInstall[]>([]);
  readonly hasQuestions = computed(() => this.undecided.value.length + this.installs.value.length > 0);
  /** Set only under `easel ext dev`. */
  readonly dev = signal<DevState>();

  readonly openLauncher = () => {
    this.launcherOpen.value = true;
  };

  apply(event: ServerEvent): void {
    switch (event.type) {
      case "snapshot":
        // No extension runs in a session that has ended, so no event follows.
        if (!event.ended) break;
        for (const list of [this.instances, this.apps, this.catalog, this.all, this.commands, this.installs])
          list.value = [];
        break;
      case "canvases":
        this.instances.value = event.canvases;
        break;
      case "apps":
        this.apps.value = event.apps;
        break;
      case "catalog":
        this.catalog.value = event.catalog;
        break;
      case "extensions":
        this.all.value = event.extensions;
        break;
      case "commands":
        this.commands.value = event.commands;
        break;
      case "installs":
        this.installs.value = event.installs;
        break;
      case "dev":
        this.dev.value = event.dev;
        break;
    }
  }
}

function isUndecided({ status, asks }: ExtensionInfo): boolean {
  return status === "untrusted" || (!!asks && status !== "disabled");
}

/** Whether an extension has failed or hangs. */
export function isTroubled({ status, problem }: ExtensionInfo): boolean {
  return status === "failed" || (status === "running" && !!problem);
}
