// The scrolling part of a diff.

import type { VirtualItem } from "@tanstack/virtual-core";
import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { takesComments } from "../code/gutter";
import { inPieces } from "../code/long";
import { Notes } from "../code/notes";
import type { DiffMatch } from "../wire";
import { FileActions } from "./actions";
import type { Comments } from "./comments";
import type { Content } from "./content";
import { chooseSide, copy } from "./copy";
import { About, FileTitle, Gap } from "./file";
import type { Results } from "./find";
import type { Block, Entry, Layout } from "./layout";
import { stretchesOf } from "./lines";
import type { Reading } from "./reading";
import { useDiffKeys, usePointing } from "./reviewing";
import { Lines } from "./rows";
import { useWindow } from "./window";

interface Props {
  layout: Layout;
  content: Content;
  reading: Reading;
  results?: Results;
  comments: Comments;
  hold(loaded: Promise<unknown>): void;
}

export function Blocks({ layout, content, reading, results, comments, hold }: Props) {
  // Lines arrive through a draw of the whole, which keeps the user's place while they wrap.
  content.arrivals.value;
  content.failure.value;
  const { scroller, items, below, onScroll, onKeyDown } = useWindow(layout, reading, comments);
  const attention = usePointing({ scroller, layout, content, reading });
  useDiffKeys({ scroller, layout, content, reading });
  const blockOf = ({ index }: VirtualItem) => layout.blocks[index] as Block;
  useLayoutEffect(() => {
    const shown = content.show(items.map(blockOf));
    if (shown) hold(shown);
  });
  useLayoutEffect(() => {
    const onCopy = (event: ClipboardEvent) => copy(event, scroller.current as HTMLElement, layout, content);
    document.addEventListener("copy", onCopy);
    return () => document.removeEventListener("copy", onCopy);
  }, [layout]);

  // A match's row is in view by now, but a long line may wrap far beyond it.
  const seen = useRef<DiffMatch>(null);
  useLayoutEffect(() => {
    const mark = results?.sought !== seen.current && scroller.current?.querySelector("mark[data-current]");
    if (!mark || !results?.sought) return;
    seen.current = results.sought;
    mark.scrollIntoView({ block: "nearest" });
  });

  function draw(block: Block, index: number): VNode {
    const { key } = block;
    const own = block.entry && comments.get(block.entry.id);
    switch (block.kind) {
      case "notes":
        return (
          <div key={key} class="diff-notes" data-index={index}>
            {content.summary.notes?.map((note) => (
              <pre>{inPieces(note)}</pre>
            ))}
          </div>
        );
      case "header":
        return (
          <div key={key} class="diff-header" data-index={index}>
            <FileTitle entry={block.entry} reading={reading} />
            <FileActions entry={block.entry} content={content} reading={reading} comments={own} />
          </div>
        );
      case "comments":
        return (
          <div key={key} class="diff-under" data-index={index}>
            <Notes notes={own?.top ?? []} away />
          </div>
        );
      case "about":
        return (
          <About
            key={key}
            entry={block.entry}
            index={index}
            content={content}
            reading={reading}
            hold={hold}
          />
        );
      case "gap":
        return <Gap key={key} block={block} index={index} reading={reading} comments={own} />;
      case "lines":
        return (
          <Lines
            key={key}
            block={block}
            index={index}
            content={content}
            results={results}
            comments={own}
            attention={attention}
            commentable={takesComments(reading.review)}
          />
        );
    }
  }

  // A file's blocks share an element, at whose top its header sticks. Empty space stands for what is not drawn.
  const files: { entry?: Entry; above: number; children: VNode[] }[] = [];
  let end = 0;
  for (const item of items) {
    const block = blockOf(item);
    const above = item.start - end;
    end = item.end;
    if (files.length === 0 || files.at(-1)?.entry !== block.entry)
      files.push({ entry: block.entry, above, children: [] });
    else if (above > 0)
      files.at(-1)?.children.push(<div key={`above ${block.key}`} style={{ height: `${above}px` }} />);
    files.at(-1)?.children.push(draw(block, item.index));
  }

  return (
    // biome-ignore lint/a11y/useSemanticElements: it has no fields
    <div
      ref={scroller}
      class="diff-scroller"
      role="group"
      aria-label="Changes"
      // biome-ignore lint/a11y/noNoninteractiveTabindex: the keys scroll it
      tabIndex={0}
      onScroll={onScroll}
      onKeyDown={onKeyDown}
      onPointerDown={chooseSide}
    >
      <div style={{ paddingBottom: `${below}px` }}>
        {files.map(({ entry, above, children }) => (
          <div key={entry?.id ?? ""} style={{ paddingTop: `${above}px` }}>
            <div
              class="diff-file"
              data-start={entry && layout.starts.get(entry.id)}
              style={{ "--digits": entry ? digitsOf(entry) : 0 }}
            >
              {children}
            </div>
          </div>
        ))}
      </div>
    </div>
  );
}

/** The width of a file's highest line number. */
function digitsOf({ file, index }: Entry): number {
  const last = stretchesOf(file, index).at(-1);
  if (!last || last.unnumbered) return 0;
  return Math.max(String(Math.max(last.oldStart, last.newStart) + last.splitRows).length, 2);
}
