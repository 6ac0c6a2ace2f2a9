import { useEffect, useRef, useState } from "preact/hooks";
import { Icon } from "../icon";
import { focusMessageBox } from "./ask";
import { type Attachments, IMAGE_TYPES } from "./images";

/** Takes files that are dropped anywhere on the page, and returns whether some are held over it. */
export function useDrop(attachments: Attachments): boolean {
  const [over, setOver] = useState(false);
  useEffect(() => {
    const hear = (event: DragEvent) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      // The browser would otherwise leave the page to show the file.
      event.preventDefault();
      setOver(event.type === "dragover");
      if (event.type === "drop") attachments.add([...event.dataTransfer.files]);
    };
    const listening = new AbortController();
    for (const type of ["dragover", "dragleave", "drop"] as const) addEventListener(type, hear, listening);
    return () => listening.abort();
  }, [attachments]);
  return over;
}

export function AttachButton({ attachments }: { attachments: Attachments }) {
  const input = useRef<HTMLInputElement>(null);
  return (
    <>
      <button
        type="button"
        class="button-icon"
        aria-label="Attach images"
        title="Attach images, or paste or drop them"
        onClick={() => input.current?.click()}
      >
        <Icon name="plus" />
      </button>
      <input
        ref={input}
        type="file"
        hidden
        multiple
        accept={IMAGE_TYPES.join()}
        onChange={({ currentTarget }) => {
          attachments.add([...(currentTarget.files ?? [])]);
          currentTarget.value = "";
          focusMessageBox();
        }}
      />
    </>
  );
}

export function Attached({ attachments }: { attachments: Attachments }) {
  const { images, problems } = attachments;
  return (
    <>
      {problems.value.length > 0 && (
        <p class="notice notice-error" role="alert">
          {problems.value.join("\n")}
        </p>
      )}
      {images.value.length > 0 && (
        <ul class="chat-attached" aria-label="Attached images">
          {images.value.map((image) => (
            <li>
              <img src={image.thumbnail} alt={image.name} title={image.name} />
              <button
                type="button"
                class="button-icon"
                aria-label={`Remove ${image.name}`}
                onClick={() => {
                  attachments.remove(image);
                  focusMessageBox();
                }}
              >
                <Icon name="close" size={12} />
              </button>
            </li>
          ))}
        </ul>
      )}
    </>
  );
}
