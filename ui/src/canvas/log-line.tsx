import { lazy } from "../lazy";
import { isPlain } from "../markdown/entry";

const Markdown = lazy(async () => (await import("../markdown/markdown")).Markdown);

/** A notice in the timeline. What an extension logs is markdown, as it is in Copilot. */
export function LogLine({ level, from, text = "" }: { level?: string; from?: string; text?: string }) {
  return (
    <div class={`notice notice-${level}`}>
      {from && <strong class="notice-from">{from} </strong>}
      {from && !isPlain(text) ? <Markdown source={text} /> : text}
    </div>
  );
}
