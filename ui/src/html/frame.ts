// The page's end of one html component. The iframe is made here and not by Preact, because an iframe that
// leaves the document loses everything in it, and a redraw may put the component under another parent.

import { signal } from "@preact/signals";
import type { ActInput } from "../wire";
import type { Look, RelayReport, Show } from "./messages";

export interface Listener {
  act(input: ActInput): void;
  problem(text: string): void;
}

/** Moves an element and keeps its state, in browsers that can. Elsewhere an iframe loads again. */
function move(element: Element, parent: Element & { moveBefore?(node: Node, before: null): void }): void {
  if (parent.moveBefore && element.isConnected && parent.isConnected) parent.moveBefore(element, null);
  else parent.append(element);
}

/** One run of one html text. New html needs a new frame, lest it inherit the gesture that the old one got. */
export class Frame {
  readonly element = document.createElement("iframe");
  /** The content's height, once it is known. */
  readonly height = signal<number>();
  /** The address of a link that the user clicked. The sandbox cannot open it, so the page offers to. */
  readonly link = signal<string>();
  /** Resolves once the html has loaded and its early problems are told. */
  readonly loaded: Promise<void>;
  readonly html: string;
  #markLoaded!: () => void;
  #look?: Look;
  #listener?: Listener;

  constructor(html: string) {
    this.html = html;
    this.loaded = new Promise((done) => {
      this.#markLoaded = done;
    });
    this.element.sandbox = "allow-scripts allow-forms";
    this.element.allow = "focus-without-user-activation 'none'";
    this.element.src = "/frame";
  }

  /** Shows the frame in `holder`. The function returned ends it, unless this same redraw mounts it again. */
  mount(holder: Element, listener: Listener): () => void {
    this.#listener = listener;
    addEventListener("message", this.#hear);
    move(this.element, holder);
    return () => {
      // Preact may mount the new place before it unmounts the old one.
      if (this.element.parentNode !== holder) return;
      move(this.element, document.body);
      queueMicrotask(() => {
        if (this.element.parentNode !== document.body) return;
        this.element.remove();
        removeEventListener("message", this.#hear);
        this.#markLoaded();
      });
    };
  }

  wear(look: Look): void {
    this.#look = look;
    this.#show();
  }

  #show(html?: string): void {
    if (!this.#look) return;
    this.element.contentWindow?.postMessage(
      { type: "easel:show", look: this.#look, html } satisfies Show,
      "*",
    );
  }

  #hear = ({ source, data }: MessageEvent<RelayReport>): void => {
    if (!source || source !== this.element.contentWindow) return;
    switch (data.type) {
      case "easel:ready":
        this.#show(this.html);
        break;
      case "easel:loaded":
        this.#markLoaded();
        break;
      case "easel:height":
        this.height.value = data.height;
        break;
      case "easel:problem":
        this.#listener?.problem(`html: ${data.text}`);
        break;
      case "easel:link":
        if (/^https?:\/\//i.test(data.url) && URL.canParse(data.url))
          this.link.value = new URL(data.url).href;
        break;
      case "easel:action":
        this.#listener?.act({ action: data.action, context: data.context, gesture: data.gesture });
    }
  };
}
