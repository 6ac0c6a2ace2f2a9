import "./notes.css";
import { useFilters } from "../filters/active";
import type { Reading } from "../wire";

interface Props {
  reading: Reading | undefined;
  /** What was left out, merged or assumed. */
  notes: string[] | undefined;
}

/** All that the user must know to read a table, chart or metric rightly. */
export function Notes({ reading: { doubts, unfiltered } = {}, notes = [] }: Props) {
  const { labelOf } = useFilters();
  const sentences = unfiltered?.length
    ? [`Not filtered by ${unfiltered.map(labelOf).join(" or ")}, which these rows do not have.`, ...notes]
    : notes;
  return (
    <>
      {sentences.length > 0 && <p class="data-note">{sentences.join(" ")}</p>}
      {doubts && doubts.length > 0 && (
        <details class="data-note">
          <summary>Part of this data can be read in more than one way</summary>
          {doubts.map((doubt) => (
            <p key={doubt}>{doubt}</p>
          ))}
          <p>If it was read wrongly, tell the agent which to set.</p>
        </details>
      )}
    </>
  );
}
