import "./document.css";
import type { ComponentChildren } from "preact";
import { type Followed, Refresh } from "../data/followed";

interface Props {
  name: string;
  detail?: string;
  file: Followed<unknown>;
  /** Set if the user came here by a link. */
  back?(): void;
  /** Buttons. */
  children?: ComponentChildren;
}

/** Names a document's file, and says if it has changed or cannot be read. */
export function Header({ name, detail, file, back, children }: Props) {
  const cut = name.lastIndexOf("/") + 1;
  return (
    <>
      <div class="document-header">
        {back && (
          <button type="button" class="button button-small document-back" onClick={back}>
            Back
          </button>
        )}
        <span class="document-name" dir="ltr" title={name}>
          <span>{name.slice(0, cut)}</span>
          <span>{name.slice(cut)}</span>
        </span>
        <span class="document-detail">{detail}</span>
        <Refresh of={file} />
        {children}
      </div>
      {file.error && (
        <p class="document-failure" role="status">
          {file.error.cause === "file_not_found" ? "There is no such file now." : file.error.message}
          {file.value !== undefined && " This is how it was last read."}
        </p>
      )}
    </>
  );
}
