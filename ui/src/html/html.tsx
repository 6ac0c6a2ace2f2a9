import { createContext } from "preact";
import { useContext, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type { HtmlNode } from "../components.gen";
import { usePaced } from "../pace";
import { useSession } from "../session/session";
import { named } from "../surface/loading";
import { useScope } from "../surface/scope";
import { colorMode } from "../theme/theme";
import { type ColorMode, tokens } from "../theme/tokens";
import { useFocusGuard } from "./focus";
import type { RelayReport, Show } from "./messages";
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

export function Html({ node }: { node: HtmlNode }) {
  // It outlasts the frame, so that new html starts as high as the old and the page does not jump.
  const [height, setHeight] = useState(HEIGHT_WHILE_LOADING);
  const [link, setLink] = useState<string>();
  const onWhite = useMemo(() => needsWhite(node.html), [node.html]) && colorMode.value === "dark";
  const dismissLink = () => setLink(undefined);

  return (
    <div class={onWhite ? "html html-on-white" : "html"}>
      <Guarded
        // New html needs a new relay, or it would inherit the click that the old html got.
        key={node.html}
        node={node}
        mode={onWhite ? "light" : colorMode.value}
        height={node.height || height}
        onHeight={setHeight}
        onLink={setLink}
      />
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
  mode: ColorMode;
  height: number;
  onHeight(height: number): void;
  /** The user clicked a link. The sandbox cannot open it, so the page offers to. */
  onLink(url: string): void;
}

/** A frame, unless its html may be what stopped the page before. */
function Guarded(props: FrameProps) {
  const { node, height } = props;
  const scope = useScope();
  const [may, allow] = useMayRun(node.sig);
  const due = usePaced(FRAME_WEIGHT, () => true, [node.sig]);
  useLayoutEffect(() => {
    if (may !== false) return;
    scope.problem(
      `${named(node)}: Not run, since it or other html hung before. Look for a script that never ends.`,
    );
  }, [may, node]);

  if (may && due) return <Frame {...props} />;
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
function Frame({ node, mode, height, onHeight, onLink }: FrameProps) {
  const scope = useScope();
  const relay = useContext(RelayDocument);
  const frame = useRef<HTMLIFrameElement>(null);
  const markLoaded = useRef<() => void>(null);
  const returnFocus = useFocusGuard(frame);
  const fixed = !!node.height;
  const online = useSession().transport.status.value === "online";
  /** Set once the relay has arrived. */
  const watching = useRef<Watch>(null);
  const [attempt, setAttempt] = useState(0);

  // What loaded may be the browser's error page.
  function retryUnlessReady() {
    setTimeout(() => watching.current || setAttempt(attempt + 1), RETRY_MS);
  }

  function show(html?: string) {
    const variables = Object.entries(tokens[mode]).map((pair) => pair.join(":"));
    const message: Show = { type: "easel:show", look: { mode, fixed, variables: variables.join(";") }, html };
    frame.current?.contentWindow?.postMessage(message, "*");
  }

  function hear({ source, data }: MessageEvent<RelayReport>) {
    if (!source || source !== frame.current?.contentWindow) return;
    switch (data.type) {
      case "easel:ready":
        watching.current ??= watch(node.sig);
        return show(node.html);
      case "easel:loaded":
        watching.current?.loaded();
        return markLoaded.current?.();
      case "easel:focus-taken":
        return returnFocus();
      case "easel:height":
        return onHeight(data.height);
      case "easel:problem":
        return scope.problem(`html${node.id ? ` "${node.id}"` : ""}: ${data.text}`);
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

  // The relay comes from the server.
  if (!online && !watching.current) return <div style={{ height: `${height}px` }} />;
  return (
    <iframe
      key={attempt}
      ref={frame}
      onLoad={retryUnlessReady}
      title={scope.title}
      sandbox="allow-scripts allow-forms"
      {...(relay ? { srcdoc: relay } : { src: "/frame" })}
      style={{ height: `${height}px` }}
    />
  );
}
