import { useContext, useLayoutEffect, useRef, useState } from "preact/hooks";
import { lazy } from "../lazy";
import { usePaced } from "../pace";
import { SurfaceContext } from "../surface/scope";
import type { typeset } from "./katex.lib";

interface Props {
  tex: string;
  display: boolean;
}

/** The least formula takes as long to draw as this many characters of text. */
const WEIGHT = 2000;

/** One that KaTeX refuses is shown as it is written, and the agent is told. */
export const Formula = lazy<Props>(async () => {
  const library = await import("./katex.lib");
  return (props) => <Typeset {...props} typeset={library.typeset} />;
});

function Typeset({ tex, display, typeset: fill }: Props & { typeset: typeof typeset }) {
  const surface = useContext(SurfaceContext);
  const host = useRef<HTMLSpanElement>(null);
  const [fault, setFault] = useState<string>();
  const due = usePaced(WEIGHT + tex.length * 50, () => ({ tex, display }), [tex, display]);
  useLayoutEffect(() => {
    if (!due || !host.current) return;
    try {
      fill(due.tex, host.current, due.display);
      setFault(undefined);
    } catch (error) {
      const { message, rawMessage = message } = error as Error & { rawMessage?: string };
      host.current.replaceChildren();
      setFault(rawMessage);
      const problem = `The formula "${due.tex.trim().slice(0, 60)}" could not be drawn: ${rawMessage}`;
      const own = new Set([problem]);
      surface?.problems.add(own);
      surface?.problem(problem);
      return () => void surface?.problems.delete(own);
    }
  }, [due]);
  return (
    <>
      <span ref={host} />
      {fault && (
        <code class="markdown-fault" title={`This formula could not be drawn. ${fault}`}>
          {display ? `$$${tex}$$` : `$${tex}$`}
        </code>
      )}
    </>
  );
}
