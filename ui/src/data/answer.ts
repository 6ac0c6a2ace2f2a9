// The server's answer to a question about a component's data, kept up to date. The Go side is internal/page/data.go.

import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import { useSession } from "../session/session";
import { useScope } from "../surface/scope";
import type { ComponentRef, Query, ResultOf } from "../wire";
import { coalesced, watchSource } from "./live";

interface Answer<Result, Subject> {
  /** The last that was given, and what it is about. Both stay while the next is on its way, and through an error. */
  value?: Result;
  about?: Subject;
  error?: string;
  /** The value answers an earlier query. */
  stale: boolean;
}

/**
 * Asks again whenever the query, its `subject` or the component's files change, and not at all without a query. There
 * is one request at a time, so that typing in a filter does not queue a pass over a large file for each key.
 */
export function useAnswer<R extends Query & ComponentRef, Subject>(
  query: R | undefined,
  subject: Subject,
): Answer<ResultOf<R>, Subject> {
  const session = useSession();
  const scope = useScope();
  const text = JSON.stringify(query);
  const [answer, setAnswer] = useState<Omit<Answer<ResultOf<R>, Subject>, "stale"> & { text?: string }>({});
  const [wanted] = useState({ query, subject });
  Object.assign(wanted, { query, subject });

  const refresh = useMemo(
    () =>
      coalesced(async () => {
        const { query, subject: about } = wanted;
        if (!query) return;
        const asked = session.ask(query);
        scope.holdPaint(asked);
        try {
          const value = await asked;
          setAnswer((last) => {
            // An equal answer keeps its identity, so that nothing is drawn twice.
            const same = JSON.stringify(value) === JSON.stringify(last.value);
            return { value: same ? last.value : value, about, text: JSON.stringify(query) };
          });
        } catch (error) {
          // The page says that it is offline, and asks again when it is back.
          if (session.transport.status.peek() === "online")
            setAnswer((last) => ({ ...last, error: (error as Error).message }));
        }
      }),
    [],
  );
  useLayoutEffect(() => query && watchSource(session, query.surface, query.key, refresh), [text, subject]);
  useLayoutEffect(
    () => () => {
      wanted.query = undefined;
    },
    [],
  );
  return { ...answer, stale: answer.text !== text };
}
