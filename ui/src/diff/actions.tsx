// What a review adds to a file's header and to the tree.

import { takesComments } from "../code/gutter";
import type { Note } from "../code/notes";
import { grouped, plural } from "../count";
import { Icon } from "../icon";
import type { FileComments } from "./comments";
import type { Content } from "./content";
import type { Entry } from "./layout";
import type { Reading } from "./reading";
import { commentOnFile } from "./reviewing";

/** It stands out while any of them is unresolved. */
export function ThreadCount({ notes = [] }: { notes?: Note[] }) {
  const threads = notes.flatMap(({ thread }) => thread ?? []);
  if (threads.length === 0) return null;
  const label = plural(threads.length, "comment");
  return (
    <span
      class="diff-threads"
      role="img"
      aria-label={label}
      title={label}
      data-open={threads.some(({ resolved }) => !resolved)}
    >
      <Icon name="comment" size={13} />
      {grouped(threads.length)}
    </span>
  );
}

interface Props {
  entry: Entry;
  content: Content;
  reading: Reading;
  comments?: FileComments;
}

export function FileActions({ entry, content, reading, comments }: Props) {
  const { review } = reading;
  if (!review) return null;
  // A single file that is only being shown has nothing to keep track of.
  const tracked = content.entries.length > 1 || review.surface.value?.review || reading.isViewed(entry);
  return (
    <div class="diff-actions">
      <ThreadCount notes={comments?.all} />
      {takesComments(review) && (
        <button
          type="button"
          class="button-icon"
          aria-label="Comment on file"
          aria-description={entry.file.path}
          title="Comment on the whole file"
          onClick={() => commentOnFile(content, reading, entry)}
        >
          <Icon name="annotate" size={15} />
        </button>
      )}
      {takesComments(review) && tracked && (
        <label class="diff-viewed">
          <input
            type="checkbox"
            aria-description={entry.file.path}
            checked={reading.isViewed(entry)}
            onChange={({ currentTarget }) => reading.setViewed(entry, currentTarget.checked)}
          />
          Viewed
        </label>
      )}
    </div>
  );
}

/** How many files are viewed. It shows under review, or once one is. */
export function Progress({
  entries,
  reading,
  brief,
}: {
  entries: Entry[];
  reading: Reading;
  brief?: boolean;
}) {
  const viewed = entries.filter(reading.isViewed).length;
  if (!takesComments(reading.review) || entries.length === 0) return null;
  if (viewed === 0 && !reading.review.surface.value?.review) return null;
  const text = `${grouped(viewed)} of ${grouped(entries.length)} viewed`;
  if (brief) return <span class="diff-remark"> · {text}</span>;
  return (
    <div class="diff-progress">
      {text}
      <div class="progress-track" aria-hidden="true">
        <div style={{ width: `${(100 * viewed) / entries.length}%` }} />
      </div>
    </div>
  );
}
