import type { TextNode } from "../components.gen";
import { CopyButton } from "./copy";
import { Listing } from "./listing";

/** A component that is a block of code. Unlike one in markdown, it takes comments line by line. */
export function Snippet({ node: { key, content: text, language = "" } }: { node: TextNode }) {
  return (
    <div class="code" data-key={key} dir="ltr">
      <Listing text={text.replace(/\r?\n$/, "")} language={language} firstLine={1} bare />
      <CopyButton text={text} what="code" />
    </div>
  );
}
