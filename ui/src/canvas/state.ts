import { computed, signal } from "@preact/signals";
import type { DevState } from "../dev/wire";
import type { PendingInstall } from "../install/wire";
import type { Connection } from "../session/connection";
import type { CanvasInfo, CanvasInstance, ExtensionInfo, HostRequest, ServerEvent } from "../wire";

/** The page's copy of what the extensions offer and have open, and its way to ask things of them. */
export class Host {
  /** Undefined until the server has said, which it does just after its snapshot. */
  readonly instances = signal<readonly CanvasInstance[]>();
  readonly catalog = signal<readonly CanvasInfo[]>([]);
  readonly extensions = signal<readonly ExtensionInfo[]>([]);
  /** Whether this page's link can approve. */
  readonly owner = signal(false);
  readonly launcherOpen = signal(false);
  /** The extensions that wait for a decision of the user's. */
  readonly undecided = computed(() => this.extensions.value.filter(isUndecided));
  /** What agents have asked to install. */
  readonly installs = signal<readonly PendingInstall[]>([]);
  readonly hasQuestions = computed(() => this.undecided.value.length + this.installs.value.length > 0);
  /** Set only under `easel ext dev`. */
  readonly dev = signal<DevState>();
  readonly #connection: Connection;
  readonly #asked = new Map<string, { resolve(result: unknown): void; reject(error: Error): void }>();

  constructor(connection: Connection) {
    this.#connection = connection;
    connection.status.subscribe((status) => {
      if (status === "online") return;
      for (const { reject } of this.#asked.values()) {
        reject(new Error("The connection broke before Easel answered. This may or may not have happened."));
      }
      this.#asked.clear();
    });
  }

  /** Resolves to the request's result. These requests are not safe to repeat, so each is sent once or fails. */
  ask<Result>(request: HostRequest): Promise<Result> {
    const id = crypto.randomUUID();
    return new Promise((resolve, reject) => {
      if (this.#connection.send({ ...request, id })) this.#asked.set(id, { resolve, reject });
      else reject(new Error("Easel is not running. Start your agent, and try again."));
    });
  }

  readonly openLauncher = () => {
    this.launcherOpen.value = true;
  };

  apply(event: ServerEvent): void {
    switch (event.type) {
      case "snapshot":
        this.owner.value = event.owner;
        break;
      case "canvases":
        this.instances.value = event.canvases;
        break;
      case "catalog":
        this.catalog.value = event.catalog;
        break;
      case "extensions":
        this.extensions.value = event.extensions;
        break;
      case "installs":
        this.installs.value = event.installs;
        break;
      case "dev":
        this.dev.value = event.dev;
        break;
      case "reply": {
        const asked = this.#asked.get(event.id);
        this.#asked.delete(event.id);
        if (event.error) asked?.reject(new Error(event.error.message, { cause: event.error.code }));
        else asked?.resolve(event.result);
      }
    }
  }
}

function isUndecided({ status, asks }: ExtensionInfo): boolean {
  return status === "untrusted" || (!!asks && status !== "disabled");
}
