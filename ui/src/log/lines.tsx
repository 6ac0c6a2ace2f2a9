import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { lineButton } from "../code/gutter";
import { Notes } from "../code/notes";
import type { LogLine, LogSpan } from "../wire";
import { colorsOf } from "./colors";
import { useComments } from "./comments";
import type { LogReader } from "./reader";
import { scaleOf } from "./viewport";

interface Props {
  reader: LogReader;
  name: string;
  height: number | undefined;
}

export function Lines({ reader, name, height }: Props) {
  const { viewport } = reader;
  const shown = reader.shown.value;
  const current = reader.hit.value?.at;
  const scroller = useRef<HTMLDivElement>(null);
  const comments = useComments(scroller, reader);
  const onScroll = () => {
    if (viewport.notice()) void reader.load();
  };
  // The event of a scroll comes a frame late. A position of 0 may instead be the reset that comes with being moved.
  if (scroller.current?.scrollTop) onScroll();
  useLayoutEffect(() => {
    viewport.scroller = scroller.current;
    viewport.writing = comments.writing;
    viewport.restore(shown);
    // Comments change their own height.
    const resized = new ResizeObserver(() => {
      onScroll();
      viewport.restore();
    });
    for (const notes of scroller.current?.querySelectorAll(".line-notes") ?? []) resized.observe(notes);
    return () => resized.disconnect();
  });
  useLayoutEffect(() => {
    if (viewport.pinned && shown && comments.writing.length === 0 && shown.end < shown.size)
      void reader.load();
  }, [comments.writing.length]);
  useLayoutEffect(() => {
    const resized = new ResizeObserver(() => viewport.restore());
    resized.observe(scroller.current as Element);
    const listening = new AbortController();
    const resume = () => {
      if (viewport.pinned && viewport.away.peek()) reader.toEnd();
    };
    const release = () => {
      viewport.pressed = false;
      resume();
    };
    document.addEventListener("selectionchange", resume, listening);
    for (const type of ["pointerup", "pointercancel", "contextmenu"])
      document.addEventListener(type, release, listening);
    return () => {
      resized.disconnect();
      listening.abort();
    };
  }, []);

  function onKeyDown(event: KeyboardEvent) {
    if ((event.target as Element).closest(".line-notes")) return;
    if (event.shiftKey || (event.key !== "Home" && event.key !== "End")) return;
    // The browser would animate these, through lines that are not there.
    event.preventDefault();
    if (event.key === "End") reader.toEnd();
    else reader.toStart();
  }

  const lines = shown?.lines ?? [];
  const scale = shown ? scaleOf(shown) : 0;
  const digits = String(reader.counts.value.lines ?? lines.at(-1)?.number ?? 0).length;
  return (
    // biome-ignore lint/a11y/useSemanticElements: a fieldset is for form controls
    <div
      ref={scroller}
      class="log-scroller"
      role="group"
      aria-label={`${name} lines`}
      // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls by keyboard
      tabIndex={0}
      hidden={lines.length === 0}
      style={{ maxHeight: height && `${height}px`, "--digits": Math.max(digits, 3) }}
      onScroll={onScroll}
      onKeyDown={onKeyDown}
      // The line cursor stays in view.
      onFocusIn={({ target }) => {
        if ((target as Element).matches(".line-button:focus-visible")) viewport.following.value = false;
      }}
      // The browser scrolls on another thread, and keeping to the end meanwhile would undo it.
      onWheel={({ deltaY, ctrlKey, currentTarget }) => {
        if (deltaY < 0 && !ctrlKey && currentTarget.scrollTop > 0) viewport.following.value = false;
      }}
      onPointerDown={({ target, currentTarget, button }) => {
        viewport.pressed = button === 0 && target !== currentTarget;
      }}
    >
      <div style={{ height: `${(shown?.start ?? 0) * scale}px` }} />
      {lines.flatMap((line) => {
        const key = `${shown?.edition} ${line.at}`;
        const notes = comments.under(line.at);
        const row = (
          <Row
            key={key}
            line={line}
            current={line.at === current}
            shade={comments.shade(line.at)}
            commentable={comments.commentable}
          />
        );
        return notes.length > 0 ? [row, <Notes key={`under ${key}`} notes={notes} />] : row;
      })}
      <div style={{ height: `${shown ? (shown.size - shown.end) * scale : 0}px` }} />
    </div>
  );
}

interface RowProps {
  line: LogLine;
  current: boolean;
  shade?: string;
  commentable: boolean;
}

function Row({ line, current, shade, commentable }: RowProps) {
  // Most lines come again with each answer.
  return useMemo(
    () => (
      <div
        class={`log-row${line.error ? " log-error" : ""}${line.continued ? " log-continued" : ""}`}
        data-at={line.at}
        data-line={line.number}
        aria-current={current || undefined}
        data-shade={shade}
      >
        {commentable && !line.continued && lineButton({ number: line.number })}
        {line.spans.length > 0 ? line.spans.map(drawn) : <br />}
      </div>
    ),
    [JSON.stringify(line), current, shade],
  );
}

const EFFECTS = ["bold", "italic", "underline", "strike"] as const;

function drawn(span: LogSpan) {
  if (Object.keys(span).length === 1) return span.text;
  const effects = EFFECTS.flatMap((effect) => (span[effect] ? `log-${effect}` : [])).join(" ") || undefined;
  if (span.match) return <mark class={effects}>{span.text}</mark>;
  return (
    <span class={effects} style={colorsOf(span)}>
      {span.text}
    </span>
  );
}
