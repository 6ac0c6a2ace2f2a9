import { signal } from "@preact/signals";
import { createContext } from "preact";
import { useContext, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type { HtmlNode } from "../components.gen";
import { useFocusGuard } from "../frames/focus";
import { type FrameControls, useControls, useViewport } from "../frames/viewport";
import { lazy } from "../lazy";
import { usePaced } from "../pace";
import { useReview } from "../review/hooks";
import { useSession } from "../session/session";
import { named } from "../surface/loading";
import { useScope } from "../surface/scope";
import { colorMode } from "../theme/theme";
import { type ColorMode, tokens } from "../theme/tokens";
import type { Place, RelayReport, Show } from "./messages";
import { type Placement, usePlacement } from "./placement";
import { useMayRun, type Watch, watch } from "./watch";
import "./html.css";

const HEIGHT_WHILE_LOADING = 120;
const RETRY_MS = 1000;
/** How many characters of text take as long to draw as an empty frame. */
const FRAME_WEIGHT = 10_000;

/** The relay's text, in an exported file. Elsewhere the server has it. */
export const RelayDocument = createContext<string | undefined>(undefined);

const SETS_COLORS =
  /\b(?:color|background|fill|stroke)(?:Color|Style)?\s*[:=]\s*["']?(?!none|inherit|transparent)[#a-z]/i;
const KNOWS_THEMES =
  /--(?:text|background|border|true)-color|--easel-|color-?(?:scheme|mode)|light-dark\(|currentcolor/i;

/** Html that picks colours with no thought of a dark theme was written for white, and is legible only there. */
function needsWhite(html: string): boolean {
  return SETS_COLORS.test(html) && !KNOWS_THEMES.test(html);
}

/** What a frame shows: a node's own html, or its file's. */
export interface Content {
  html: string;
  /** It changes when the html does. */
  version: string;
  /** The text of the style sheets that it links to. */
  styles?: string;
  /** What could not be loaded into it. */
  problems?: string[];
  /** Those that a file names to load from. */
  hosts?: string[];
}

const HtmlFile = lazy(async () => (await import("./mockup")).HtmlFile);
const FramePins = lazy(async () => (await import("./pins")).FramePins, { optional: true });
const FrameTools = lazy(async () => (await import("../frames/tools")).FrameTools, { optional: true });
const Hosts = lazy(async () => (await import("./hosts")).Hosts, { optional: true });

export function Html({ node }: { node: HtmlNode }) {
  const content = useMemo(() => ({ html: node.html, version: node.sig }), [node.sig]);
  return node.source ? <HtmlFile node={node} /> : <Sandbox node={node} content={content} />;
}

interface SandboxProps {
  node: HtmlNode;
  content: Content;
  /** Set if the frame's buttons are in a header. Otherwise they stand at its corner. */
  controls?: FrameControls;
}

export function Sandbox({ node, content, controls: shared }: SandboxProps) {
  const own = useControls(node.width);
  const controls = shared ?? own;
  const { key, title } = useScope();
  const review = useReview();
  // It outlasts the frame, so that new html starts as high as the old and the page does not jump.
  const [height, setHeight] = useState(HEIGHT_WHILE_LOADING);
  const [link, setLink] = useState<string>();
  const place = useRef<Place>(null);
  const { html, styles = "", version } = content;
  const onWhite = useMemo(() => needsWhite(html + styles), [version]) && colorMode.value === "dark";
  const viewport = useViewport(controls.width.value, node.height || height);
  const placement = usePlacement(content);
  const blocked = useMemo(() => signal<string[]>([]), [version]);
  const dismissLink = () => setLink(undefined);

  return (
    <div class={onWhite ? "html html-on-white" : "html"}>
      <div {...viewport}>
        <Guarded
          // New html needs a new relay, or it would inherit the click that the old html got. So does a new policy.
          key={`${version} ${placement?.src} ${placement?.allowed}`}
          placement={placement}
          onBlocked={(origin) => {
            blocked.value = [...blocked.value, origin];
          }}
          node={node}
          content={content}
          place={place}
          mode={onWhite ? "light" : colorMode.value}
          height={node.height || height}
          onHeight={setHeight}
          onLink={setLink}
        />
        {review && (
          <FramePins
            spot={{ key, version: node.source && version }}
            name={title}
            version={version}
            placing={controls.placing}
          />
        )}
      </div>
      {!shared && (
        <div class="html-tools on-hover">
          <FrameTools controls={controls} name={title} />
        </div>
      )}
      {placement?.allowed && <Hosts allowed={placement.allowed} {...{ content, blocked }} />}
      {link && (
        <p class="panel html-link" role="status">
          <a href={link} target="_blank" rel="noopener noreferrer" onClick={() => setTimeout(dismissLink)}>
            Open {link}
          </a>
          <button type="button" class="button button-small" onClick={dismissLink}>
            Dismiss
          </button>
        </p>
      )}
    </div>
  );
}

interface FrameProps {
  node: HtmlNode;
  content: Content;
  /** Where the user has scrolled to in a file, which outlasts its edits. */
  place: { current: Place | null };
  /** Absent until the server has said. */
  placement?: Placement;
  onBlocked(origin: string): void;
  mode: ColorMode;
  height: number;
  onHeight(height: number): void;
  /** The user clicked a link. The sandbox cannot open it, so the page offers to. */
  onLink(url: string): void;
}

/** A frame, unless its html may be what stopped the page before. */
function Guarded(props: FrameProps) {
  const { node, content, height } = props;
  const scope = useScope();
  const [may, allow] = useMayRun(content.version);
  const due = usePaced(FRAME_WEIGHT, () => true, [content.version]);
  useLayoutEffect(() => {
    if (may !== false) return;
    scope.problem(
      `${named(node)}: Not run, since it or other html hung before. Look for a script that never ends.`,
    );
  }, [may, node, content]);

  if (may && due && props.placement) return <Frame {...props} />;
  if (may !== false) return <div style={{ height: `${height}px` }} />;
  return (
    <p class="panel html-paused" role="status">
      This content is paused, because it may have stopped responding last time.
      <button type="button" class="button button-small" onClick={allow}>
        Run it again
      </button>
    </p>
  );
}

/** The page's end of the relay, for one html text. */
function Frame({ node, content, place, placement, mode, height, onHeight, onLink, onBlocked }: FrameProps) {
  const scope = useScope();
  const relay = useContext(RelayDocument);
  const frame = useRef<HTMLIFrameElement>(null);
  const markLoaded = useRef<() => void>(null);
  const returnFocus = useFocusGuard(frame);
  const fixed = !!node.height;
  const { transport } = useSession();
  const online = transport.status.value === "online";
  /** Set once the relay has arrived. */
  const watching = useRef<Watch>(null);
  const [attempt, setAttempt] = useState(0);

  const [faults] = useState<string[]>([]);
  const report = (text: string) => scope.problem(`${named(node)}: ${text}`);

  // What loaded may be the browser's error page.
  function retryUnlessReady() {
    setTimeout(() => watching.current || setAttempt(attempt + 1), RETRY_MS);
  }

  function show(html?: string) {
    const variables = Object.entries(tokens[mode]).map((pair) => pair.join(":"));
    const message: Show = {
      type: "easel:show",
      look: { mode, fixed, variables: variables.join(";") },
      html,
      place: place.current ?? undefined,
    };
    frame.current?.contentWindow?.postMessage(message, "*");
  }

  function hear({ source, data }: MessageEvent<RelayReport>) {
    if (!source || source !== frame.current?.contentWindow) return;
    switch (data.type) {
      case "easel:ready":
        watching.current ??= watch(content.version);
        return show(content.html);
      case "easel:loaded":
        watching.current?.loaded();
        return markLoaded.current?.();
      case "easel:focus-taken":
        return returnFocus();
      case "easel:height":
        return onHeight(data.height);
      case "easel:problem":
        faults.push(data.text);
        return report(data.text);
      case "easel:reading":
        if (!node.source) return;
        place.current = data.place;
        frame.current?.toggleAttribute("data-selected", data.selected);
        return document.dispatchEvent(new Event("selectionchange"));
      case "easel:blocked":
        return onBlocked(data.origin);
      case "easel:link":
        return onLink(data.url);
      case "easel:action":
        return scope.act(node, { action: data.action, context: data.context, gesture: data.gesture });
    }
  }

  useLayoutEffect(() => {
    addEventListener("message", hear);
    return () => removeEventListener("message", hear);
  });
  useLayoutEffect(() => show(), [mode, fixed]);
  useLayoutEffect(() => {
    scope.holdPaint(
      new Promise<void>((done) => {
        markLoaded.current = done;
      }),
    );
    return () => {
      markLoaded.current?.();
      watching.current?.end();
    };
  }, []);
  // Reading a file again clears its problems, also if it is the same and so goes on running.
  useLayoutEffect(() => {
    for (const text of [...(content.problems ?? []), ...faults]) report(text);
  }, [content]);

  // The relay comes from the server.
  if (!online && !watching.current) return <div style={{ height: `${height}px` }} />;
  return (
    <iframe
      key={attempt}
      ref={frame}
      onLoad={retryUnlessReady}
      title={scope.title}
      sandbox={`allow-scripts allow-forms${placement?.named ? " allow-same-origin" : ""}`}
      {...(relay ? { srcdoc: relay } : { src: placement?.src })}
      style={{ height: `${height}px` }}
    />
  );
}
