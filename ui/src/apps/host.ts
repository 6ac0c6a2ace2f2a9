// Easel's side of the MCP Apps protocol, for one frame. What an app may do is decided by the server.

import { signal } from "@preact/signals";
import { delay } from "../delay";
import type { Session } from "../session/session";
import type { ColorMode } from "../theme/tokens";
import { type AppContent, type AppTab, MAX_VIEW_STATE_BYTES } from "../wire";
import type { Rpc } from "./messages";
import { downloadOffer, linkOffer, type Offer } from "./offers";
import { styleVariables } from "./styles";

const PROTOCOL_VERSION = "2026-01-26";
const TEARDOWN_MS = 2000;
const TEARDOWN_ID = "easel-teardown";
export const MAX_HEIGHT = 20_000;
/** A much larger one would close the page's socket. */
const MAX_REQUEST_BYTES = 12 << 20;
const METHOD_NOT_FOUND = -32601;
const FAILED = -32000;

export type DisplayMode = "inline" | "fullscreen";

/** The part of the host's context that changes. */
export interface Surroundings {
  theme: ColorMode;
  displayMode: DisplayMode;
  containerDimensions: { width: number } & ({ height: number } | { maxHeight: number });
}

type Params = Record<string, unknown>;

export class AppHost {
  /** Set once the app has said that it is ready. */
  readonly initialized = signal(false);
  /** As high as the app says that it is. */
  readonly height = signal<number>();
  readonly mode = signal<DisplayMode>("inline");
  readonly modes = signal<DisplayMode[]>(["inline"]);
  /** What the user is being asked to confirm. */
  readonly offer = signal<Offer & { decide(accepted: boolean): void }>();
  /** What the app has last been told. */
  #told?: Surroundings;
  #arguments: unknown;
  #ended = false;
  #tornDown?: () => void;

  constructor(
    readonly session: Session,
    readonly tab: AppTab,
    readonly post: (message: Rpc) => void,
    readonly surroundings: () => Surroundings,
  ) {}

  async receive({ id, method, params }: Rpc, gesture: boolean): Promise<void> {
    if (typeof method !== "string") return id === TEARDOWN_ID ? this.#tornDown?.() : undefined;
    if (id === undefined) return this.#hear(method, Object(params));
    try {
      this.post({ jsonrpc: "2.0", id, result: (await this.#answer(method, Object(params), gesture)) ?? {} });
    } catch (error) {
      const { message, cause } = error as Error;
      this.post({
        jsonrpc: "2.0",
        id,
        error: { code: cause === "method_not_found" ? METHOD_NOT_FOUND : FAILED, message },
      });
    }
  }

  /** Tells the app of whatever has changed around it. */
  update(): void {
    const [before, now] = [this.#told, this.surroundings()];
    if (!this.initialized.peek() || !before) return;
    this.#told = now;
    const changed = Object.entries(now).filter(
      ([name, value]) => JSON.stringify(value) !== JSON.stringify(before[name as keyof Surroundings]),
    );
    if (changed.length === 0) return;
    const styles = now.theme !== before.theme && { styles: { variables: styleVariables(now.theme) } };
    this.#notify("host-context-changed", { ...Object.fromEntries(changed), ...styles });
  }

  /** Gives the app its call's result, once, if that has ended. */
  async passResult(): Promise<void> {
    if (!this.initialized.peek() || this.#ended) return;
    const { result, cancelled } = await this.#content();
    if (this.#ended || !this.initialized.peek() || !(result || cancelled)) return;
    this.#ended = true;
    if (result) this.#notify("tool-result", result as Params);
    else this.#notify("tool-cancelled", { reason: cancelled });
  }

  /** Lets the app save what it wants to, before its frame is removed. */
  async tearDown(): Promise<void> {
    if (!this.initialized.peek()) return;
    const answered = new Promise<void>((resolve) => {
      this.#tornDown = resolve;
    });
    this.post({ jsonrpc: "2.0", id: TEARDOWN_ID, method: "ui/resource-teardown", params: {} });
    await Promise.race([answered, delay(TEARDOWN_MS)]);
  }

  #notify(name: string, params: Params): void {
    this.post({ jsonrpc: "2.0", method: `ui/notifications/${name}`, params });
  }

  #content(): Promise<AppContent> {
    return this.session.ask({ type: "app_content", view: this.tab.id });
  }

  #hear(method: string, params: Params): void {
    if (method === "ui/notifications/initialized" && this.#told && !this.initialized.peek()) {
      this.#notify("tool-input", { arguments: this.#arguments });
      this.initialized.value = true;
    } else if (method === "ui/notifications/size-changed" && Number.isFinite(params.height)) {
      this.height.value = Math.min(Math.ceil(params.height as number), MAX_HEIGHT);
    } else if (method === "notifications/message") {
      console.debug(`${this.tab.title}:`, params.data);
    }
  }

  async #answer(method: string, params: Params, gesture: boolean): Promise<unknown> {
    if (new Blob([JSON.stringify(params)]).size > MAX_REQUEST_BYTES && method !== "ui/download-file")
      throw new Error(`A request may be at most ${MAX_REQUEST_BYTES >> 20} MiB.`);
    const { session } = this;
    const view = this.tab.id;
    switch (method) {
      case "ping":
        return;
      case "ui/initialize":
        return this.#initialize(params);
      case "ui/message": {
        const blocks = [params.content].flat().map(Object);
        if (blocks.some(({ type, text }) => type !== "text" || typeof text !== "string"))
          return { isError: true };
        const text = blocks.map((block) => block.text).join("\n\n");
        return { isError: !(await session.request({ type: "app_message", view, text, gesture }, text)) };
      }
      case "ui/update-model-context": {
        // Only text is passed on, and a picture could be too large for the socket.
        const content = [params.content].flat().filter((block) => Object(block).type === "text");
        return session.ask({
          type: "app_context",
          view,
          value: { content, structuredContent: params.structuredContent },
        });
      }
      case "ui/set-view-state":
        return session.ask({ type: "app_state", view, value: params.state ?? null });
      case "ui/request-display-mode":
        this.mode.value = this.modes.peek().find((mode) => mode === params.mode) ?? this.mode.peek();
        return { mode: this.mode.peek() };
      case "ui/open-link":
        return { isError: !(await this.#confirm(linkOffer(params.url))) };
      case "ui/download-file":
        for (const item of [params.contents].flat()) {
          const offer = await downloadOffer(item, (uri) => this.#answer("resources/read", { uri }, gesture));
          if (!(await this.#confirm(offer))) return { isError: true };
        }
        return;
      default:
        return session.ask({ type: "app_request", view, method, params, gesture });
    }
  }

  async #initialize(params: Params): Promise<unknown> {
    const content = await this.#content();
    const offered = Object(params.appCapabilities).availableDisplayModes;
    const all: DisplayMode[] = ["inline", "fullscreen"];
    this.modes.value = all.filter(
      (mode) => mode === "inline" || !Array.isArray(offered) || offered.includes(mode),
    );
    [this.#told, this.#arguments, this.#ended] = [this.surroundings(), content.arguments, false];
    this.initialized.value = false;
    const { permissions = [], refused: _, ...csp } = this.tab.access;
    return {
      protocolVersion: PROTOCOL_VERSION,
      hostInfo: { name: "Easel", version: "1" },
      hostCapabilities: {
        serverTools: {},
        serverResources: {},
        openLinks: {},
        downloadFile: {},
        logging: {},
        message: { text: {} },
        updateModelContext: { text: {}, structuredContent: {} },
        viewState: { maxBytes: MAX_VIEW_STATE_BYTES },
        sandbox: { csp, permissions: Object.fromEntries(permissions.map((name) => [name, {}])) },
      },
      hostContext: {
        ...this.#told,
        toolInfo: { tool: content.tool },
        styles: { variables: styleVariables(this.#told.theme) },
        availableDisplayModes: all,
        locale: navigator.language,
        timeZone: Intl.DateTimeFormat().resolvedOptions().timeZone,
        userAgent: "Easel",
        platform: "web",
        deviceCapabilities: {
          touch: navigator.maxTouchPoints > 0,
          hover: matchMedia("(hover: hover)").matches,
        },
        viewState: content.state ?? null,
      },
    };
  }

  /** An offer stays until the user decides, so that an app cannot change it under the pointer. */
  #confirm(offer: Offer): Promise<boolean> {
    if (this.offer.peek()) return Promise.resolve(false);
    return new Promise((resolve) => {
      const decide = (accepted: boolean) => {
        this.offer.value = undefined;
        resolve(accepted);
      };
      this.offer.value = { ...offer, decide };
    });
  }
}
