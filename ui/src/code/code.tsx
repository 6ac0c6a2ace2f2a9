import "./code.css";
import { usePaced } from "../pace";
import { CopyButton } from "./copy";
import { highlighter } from "./highlighter";
import { inPieces } from "./long";

/** A block of code with a Copy button. `language` is a name or a file extension; an unknown one stays plain. */
export function Code({ text, language = "" }: { text: string; language?: string }) {
  const highlight = language ? highlighter() : undefined;
  const drawn = usePaced(text.length, draw, [highlight, text, language]);

  function draw() {
    const lines = highlight?.(text, language);
    const content = Array.isArray(lines) ? lines.map((line, i) => [i ? "\n" : "", line]) : inPieces(text);
    return { content, tooLong: lines === "too long" };
  }
  return (
    <div class="code" dir="ltr">
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it */}
      <pre class="code-block" tabIndex={0}>
        <code>{drawn?.content}</code>
      </pre>
      <CopyButton text={text} what="code" />
      {drawn?.tooLong && <p class="notice">Shown without colours, since it or its lines are too long.</p>}
    </div>
  );
}
