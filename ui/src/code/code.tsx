import "./code.css";
import { useMemo } from "preact/hooks";
import { CopyButton } from "./copy";
import { highlighter } from "./highlighter";

/** A block of code with a Copy button. `language` is a name or a file extension; an unknown one stays plain. */
export function Code({ text, language = "" }: { text: string; language?: string }) {
  const highlight = language ? highlighter() : undefined;
  const content = useMemo(
    () => highlight?.(text, language)?.map((line, index) => [index ? "\n" : "", line]) ?? text,
    [highlight, text, language],
  );
  return (
    <div class="code" dir="ltr">
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it */}
      <pre class="code-block" tabIndex={0}>
        <code>{content}</code>
      </pre>
      <CopyButton text={text} what="code" />
    </div>
  );
}
