import { createContext } from "preact";
import { useContext, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type { HtmlNode } from "../components.gen";
import { useScope } from "../surface/scope";
import { colorMode } from "../theme/theme";
import { type ColorMode, tokens } from "../theme/tokens";
import { useFocusGuard } from "./focus";
import type { RelayReport, Show } from "./messages";
import "./html.css";

const HEIGHT_WHILE_LOADING = 120;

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
      <Frame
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

/** The page's end of the relay, for one html text. */
function Frame({ node, mode, height, onHeight, onLink }: FrameProps) {
  const scope = useScope();
  const relay = useContext(RelayDocument);
  const frame = useRef<HTMLIFrameElement>(null);
  const markLoaded = useRef<() => void>(null);
  const returnFocus = useFocusGuard(frame);
  const fixed = !!node.height;

  function show(html?: string) {
    const variables = Object.entries(tokens[mode]).map((pair) => pair.join(":"));
    const message: Show = { type: "easel:show", look: { mode, fixed, variables: variables.join(";") }, html };
    frame.current?.contentWindow?.postMessage(message, "*");
  }

  function hear({ source, data }: MessageEvent<RelayReport>) {
    if (!source || source !== frame.current?.contentWindow) return;
    switch (data.type) {
      case "easel:ready":
        return show(node.html);
      case "easel:loaded":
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
    return () => markLoaded.current?.();
  }, []);

  return (
    <iframe
      ref={frame}
      title={scope.title}
      sandbox="allow-scripts allow-forms"
      {...(relay ? { srcdoc: relay } : { src: "/frame" })}
      style={{ height: `${height}px` }}
    />
  );
}
