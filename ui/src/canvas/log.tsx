import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { useSession } from "../session/session";
import type { ExtensionDetails, ExtensionInfo } from "../wire";
import { Failure } from "./ask";

const REFRESH_MS = 2000;

/** The end of an extension's log, kept up to date for as long as it is shown. */
export function Log({ extension }: { extension: ExtensionInfo }) {
  const { ask } = useSession();
  const [{ details, error }, setState] = useState<{ details?: ExtensionDetails; error?: string }>({});
  useEffect(() => {
    const read = () =>
      ask({ type: "inspect_extension", extension: extension.id }).then(
        (details) => setState({ details }),
        ({ message }) => setState((last) => ({ ...last, error: message })),
      );
    read();
    const timer = setInterval(read, REFRESH_MS);
    return () => clearInterval(timer);
  }, [extension.id, extension.status]);

  const tail = useRef<HTMLPreElement>(null);
  useLayoutEffect(() => tail.current?.scrollTo(0, tail.current.scrollHeight), [details?.logTail]);

  return (
    <div class="extension-log">
      <Failure text={error} />
      {details && (
        <>
          {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it */}
          <pre ref={tail} class="listing" tabIndex={0}>
            {details.logTail || "The log is empty."}
          </pre>
          <p class="path">{details.logPath}</p>
          {details.withheld && <p class="path">Variables withheld from it: {details.withheld.join(", ")}</p>}
        </>
      )}
    </div>
  );
}
