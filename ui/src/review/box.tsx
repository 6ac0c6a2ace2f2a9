import "./comment.css";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { takeFiles, Uploaded } from "../upload/upload";
import { Body, Suggestion } from "./body";
import { type Box, isBlank } from "./boxes";
import { useReview } from "./hooks";
import type { SurfaceReview } from "./state";

/** Safari ends a composition before the key that confirms it, and marks that key with code 229. */
export const isComposing = (event: KeyboardEvent) => event.isComposing || event.keyCode === 229;

/** Where a comment is written. Its text is the session's, so it can be unmounted at any time. */
export function CommentBox({ box }: { box: Box }) {
  const review = useReview() as SurfaceReview;
  const { boxes, session } = review;
  const typed = boxes.body(box);
  const { text, suggestion, images = [] } = typed;
  const form = useRef<HTMLFormElement>(null);
  const field = useRef<HTMLTextAreaElement>(null);
  const chooser = useRef<HTMLInputElement>(null);
  const opener = useRef<Element>(null);
  const [uploading, setUploading] = useState(0);
  const [previewing, setPreviewing] = useState(false);
  // A suggestion that is still the quote suggests nothing.
  const body = { ...typed, suggestion: suggestion === box.quote ? undefined : suggestion };
  const ready = !isBlank(body) && uploading === 0;

  const wanted = boxes.wanted.value === box.id;
  useLayoutEffect(() => {
    if (!wanted) return;
    boxes.wanted.value = undefined;
    if (!form.current?.contains(document.activeElement)) opener.current = document.activeElement;
    field.current?.focus({ preventScroll: true });
    field.current?.setSelectionRange(text.length, text.length);
    requestAnimationFrame(() => form.current?.scrollIntoView({ block: "nearest" }));
  }, [wanted]);
  // A redraw that moves the box must not leave the user typing into nothing.
  useLayoutEffect(
    () => () => {
      if (!form.current?.contains(document.activeElement)) return;
      boxes.wanted.value = box.id;
      setTimeout(() => {
        if (boxes.wanted.value === box.id) boxes.wanted.value = undefined;
      });
    },
    [],
  );

  function leave(): void {
    const back = opener.current?.isConnected && opener.current !== document.body && opener.current;
    const next = back || form.current?.parentElement?.closest("[tabindex]");
    (document.activeElement as HTMLElement | null)?.blur();
    (next as HTMLElement | null)?.focus({ preventScroll: true });
  }
  function close(): void {
    leave();
    boxes.close(box);
  }
  function add(event: Event): void {
    event.preventDefault();
    if (!ready) return;
    const { surface, revision, spots, thread, edits } = box;
    const about = thread ? { replyTo: thread } : { revision, spots };
    session.request(
      edits
        ? { type: "comment_edit", surface, comment: edits, ...body }
        : { type: "comment", ...review.view, ...about, ...body },
      text.trim() || "Comment",
    );
    close();
  }
  function onKeyDown(event: KeyboardEvent): void {
    if (isComposing(event)) return;
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) {
      event.stopPropagation();
      add(event);
    } else if (event.key === "Escape") {
      event.stopPropagation();
      event.preventDefault();
      if (isBlank(body) && uploading === 0) close();
      else putAside();
    }
  }
  /** A box that floats would cover the text, so it waits in the list. */
  function putAside(): void {
    const floats = form.current?.closest(".review-float");
    leave();
    if (floats) boxes.change(box, { aside: true });
  }
  async function attach(files: File[]): Promise<void> {
    for (const file of files) {
      setUploading((n) => n + 1);
      try {
        if (!file.type.startsWith("image/")) throw new Error("Only a picture can go in a comment.");
        const path = await session.transport.upload(file);
        boxes.type(box, { images: [...new Set([...(boxes.body(box).images ?? []), path])] });
        boxes.change(box, { problem: undefined });
      } catch (error) {
        boxes.change(box, { problem: `${file.name} was not added. ${(error as Error).message}` });
      }
      setUploading((n) => n - 1);
    }
  }

  return (
    <form
      ref={form}
      class="comment-box"
      data-review-ui
      onSubmit={add}
      onKeyDown={onKeyDown}
      onPaste={(event) => event.clipboardData?.getData("text/plain") || attach(takeFiles(event))}
      onDragOver={(event) => event.dataTransfer?.types.includes("Files") && event.preventDefault()}
      onDrop={(event) => attach(takeFiles(event))}
    >
      <textarea
        ref={field}
        class="input"
        aria-label="Comment"
        placeholder={box.thread && !box.edits ? "Reply" : "Leave a comment"}
        dir="auto"
        rows={Math.max(2, text.split("\n", 10).length)}
        value={text}
        onInput={(event) => boxes.type(box, { text: event.currentTarget.value })}
      />
      {previewing && text.trim() && (
        <div class="comment-preview">
          <Body body={{ text }} />
        </div>
      )}
      {suggestion !== undefined && (
        <>
          <label class="comment-replacement">
            Replace with
            <textarea
              class="input"
              dir="auto"
              rows={suggestion.split("\n", 10).length}
              value={suggestion}
              onInput={(event) => boxes.type(box, { suggestion: event.currentTarget.value })}
            />
          </label>
          {body.suggestion !== undefined && <Suggestion from={box.quote ?? ""} to={suggestion} />}
        </>
      )}
      {images.map((path) => (
        <Uploaded
          key={path}
          path={path}
          onRemove={() => boxes.type(box, { images: images.filter((other) => other !== path) })}
        />
      ))}
      {box.problem && (
        <p class="comment-problem" role="alert">
          {box.problem}
        </p>
      )}
      <div class="comment-tools">
        {(!!box.quote || suggestion !== undefined) && (
          <button
            type="button"
            class="comment-action"
            title="Suggest text to replace this"
            aria-pressed={suggestion !== undefined}
            onClick={() => {
              boxes.type(box, { suggestion: suggestion === undefined ? box.quote : undefined });
              requestAnimationFrame(() =>
                [...(form.current?.querySelectorAll("textarea") ?? [])].at(-1)?.focus(),
              );
            }}
          >
            Suggest
          </button>
        )}
        <button
          type="button"
          class="comment-action"
          title="Or paste one"
          onClick={() => chooser.current?.click()}
        >
          {uploading > 0 ? "Uploading…" : "Picture"}
        </button>
        <input
          ref={chooser}
          type="file"
          accept="image/*"
          multiple
          hidden
          onChange={({ currentTarget: input }) => {
            attach([...(input.files ?? [])]);
            input.value = "";
          }}
        />
        <button
          type="button"
          class="comment-action"
          aria-pressed={previewing}
          onClick={() => setPreviewing(!previewing)}
        >
          Preview
        </button>
        <span class="comment-buttons">
          <button type="button" class="button button-small" onClick={close}>
            Cancel
          </button>
          <button
            type="submit"
            class="button button-small button-primary"
            title="Ctrl-Enter"
            disabled={!ready}
          >
            {box.edits ? "Save" : "Add comment"}
          </button>
        </span>
      </div>
    </form>
  );
}
