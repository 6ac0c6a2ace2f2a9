import { lazy } from "../lazy";
import { isPlain } from "../markdown/entry";
import type { NoticeEntry } from "../wire";

const Markdown = lazy(async () => (await import("../markdown/markdown")).Markdown);
const Remedy = lazy(async () => (await import("./extensions")).Remedy);

/** A notice in the timeline. What an extension logs is markdown, as it is in Copilot. */
export function LogLine({ entry: { level, from, about, text = "" } }: { entry: NoticeEntry }) {
  if (about) {
    return (
      <div class={`notice notice-${level}`}>
        <strong>{from}</strong> {text}
        {level !== "info" && <Remedy id={about} />}
      </div>
    );
  }
  return (
    <div class={`notice notice-${level}`}>
      {from && <strong class="notice-from">{from} </strong>}
      {from && !isPlain(text) ? <Markdown source={text} /> : text}
    </div>
  );
}
