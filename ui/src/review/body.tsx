// What a comment says: markdown, a suggested replacement, and pictures.

import { useState } from "preact/hooks";
import { markdown } from "../markdown/entry";
import { OriginContext } from "../markdown/origin";
import { ScopeContext } from "../surface/scope";
import { nameOf, usePicture } from "../upload/upload";
import type { CommentBody } from "../wire";
import { ReviewContext } from "./hooks";
import { difference } from "./suggestion";

export function Body({ body: { text, suggestion, images }, quote }: { body: CommentBody; quote?: string }) {
  return (
    <>
      {/* It may be drawn inside a document, whose files and review are none of its own. */}
      <ReviewContext.Provider value={undefined}>
        <ScopeContext.Provider value={null}>
          <OriginContext.Provider value={undefined}>{text.trim() && markdown(text)}</OriginContext.Provider>
        </ScopeContext.Provider>
      </ReviewContext.Provider>
      {suggestion !== undefined && <Suggestion from={quote ?? ""} to={suggestion} />}
      {images?.map((path) => (
        <Picture key={path} path={path} />
      ))}
    </>
  );
}

export function Suggestion({ from, to }: { from: string; to: string }) {
  const { start, removed, added, end } = difference(from, to);
  const side = (middle: string) => [start, middle && <mark>{middle}</mark>, end];
  return (
    <figure class="comment-suggestion" aria-label="Suggested change">
      {from && <del dir="auto">{side(removed)}</del>}
      {to && <ins dir="auto">{side(added)}</ins>}
    </figure>
  );
}

function Picture({ path }: { path: string }) {
  const url = usePicture(path);
  const [whole, setWhole] = useState(false);
  if (!url) return <p class="text-caption">{nameOf(path)}</p>;
  return (
    <button type="button" class="comment-picture" aria-expanded={whole} onClick={() => setWhole(!whole)}>
      <img src={url} alt={nameOf(path)} />
    </button>
  );
}
