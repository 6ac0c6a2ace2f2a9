import { useLayoutEffect, useState } from "preact/hooks";
import { CopyButton } from "../code/copy";
import { StreamedMarkdown } from "../markdown/streamed";
import { useSession } from "../session/session";
import type { TextEntry } from "../wire";

/** An entry's text so far. It redraws the caller at most once a frame, however fast the text comes. */
export function useText(entry: TextEntry): string {
  const text = useSession().textOf(entry);
  const [, redraw] = useState(0);
  useLayoutEffect(() => {
    if (!entry.live) return;
    let frame = 0;
    const unsubscribe = text.subscribe(() => {
      frame ||= requestAnimationFrame((time) => {
        frame = 0;
        redraw(time);
      });
    });
    return () => {
      unsubscribe();
      cancelAnimationFrame(frame);
    };
  }, [text]);
  return text.peek();
}

/** The agent's words. A screen reader waits for the end of them. */
export function Reply({ entry }: { entry: TextEntry }) {
  const text = useText(entry);
  return (
    <div class="chat-reply" aria-busy={entry.live}>
      <StreamedMarkdown source={text} live={entry.live} />
      {entry.interrupted && <p class="chat-quiet">Interrupted</p>}
      {entry.kind === "reply" && !entry.live && <CopyButton text={text} what="reply" />}
    </div>
  );
}
