import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import type { HtmlNode } from "../components.gen";
import { useScope } from "../surface/scope";
import { colorMode } from "../theme/theme";
import { tokens } from "../theme/tokens";
import { Frame } from "./frame";
import "./html.css";

const FIRST_HEIGHT = 120;

const SETS_COLORS =
  /\b(?:color|background|fill|stroke)(?:Color|Style)?\s*[:=]\s*["']?(?!none|inherit|transparent)[#a-z]/i;
const KNOWS_THEMES =
  /--(?:text|background|border|true)-color|--easel-|color-?(?:scheme|mode)|light-dark\(|currentcolor/i;

/** Html that picks colours with no thought of a dark theme was written for white, and is legible only there. */
function needsWhite(html: string): boolean {
  return SETS_COLORS.test(html) && !KNOWS_THEMES.test(html);
}

export function Html({ node }: { node: HtmlNode }) {
  const scope = useScope();
  const holder = useRef<HTMLDivElement>(null);
  const latest = useRef({ scope, node });
  latest.current = { scope, node };

  const kept = scope.keep<{ frame?: Frame; height?: number }>(`html ${node.key}`, () => ({}));
  if (kept.frame?.html !== node.html) kept.frame = new Frame(node.html);
  const { frame } = kept;
  // New html starts at the height of the old, so that an update does not make the page jump.
  kept.height = frame.height.value ?? kept.height;

  const onWhite = useMemo(() => needsWhite(node.html), [node.html]) && colorMode.value === "dark";
  const mode = onWhite ? "light" : colorMode.value;
  const fixed = !!node.height;
  const link = frame.link.value;

  useLayoutEffect(() => {
    const variables = Object.entries(tokens[mode]).map((pair) => pair.join(":"));
    frame.element.title = scope.title;
    frame.wear({ mode, fixed, variables: variables.join(";") });
  }, [frame, mode, fixed, scope.title]);
  useLayoutEffect(
    () =>
      frame.mount(holder.current as Element, {
        act: (input) => latest.current.scope.act(latest.current.node, input),
        problem: (text) => latest.current.scope.problem(text),
      }),
    [frame],
  );
  useLayoutEffect(() => scope.holdPaint(frame.loaded), [node]);

  const dismissLink = () => {
    frame.link.value = undefined;
  };
  return (
    <div class="html">
      <div
        ref={holder}
        class={onWhite ? "html-holder html-on-white" : "html-holder"}
        style={{ height: `${node.height || kept.height || FIRST_HEIGHT}px` }}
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
