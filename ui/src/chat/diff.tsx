import { useLayoutEffect, useState } from "preact/hooks";
import type { Content } from "../diff/content";
import { Diff } from "../diff/diff";
import { Reading } from "../diff/reading";
import { useSession } from "../session/session";
import type { ToolContent } from "../wire";

/** The diff `of` a tool call or a permission request, which is at index `part` in the content of its entry. */
export function ToolDiff({ entry, part, of }: { entry: number; part: number; of: ToolContent }) {
  const { ask, transport } = useSession();
  const [reading] = useState(() => new Reading());
  const [{ content, error }, setLoaded] = useState<{ content?: Content; error?: Error }>({});
  const online = transport.status.value === "online";
  useLayoutEffect(() => {
    if (!online) return;
    let current = true;
    reading.load(ask, { entry, part }, content).then(
      (content) => current && setLoaded({ content }),
      (error: Error) => current && transport.status.peek() === "online" && setLoaded({ error }),
    );
    return () => {
      current = false;
    };
  }, [
    entry,
    part,
    of.path,
    of.oldText,
    of.newText,
    online,
    reading.ignoreSpace.value,
    reading.attempt.value,
  ]);
  return <Diff reading={reading} content={content} error={error} />;
}
