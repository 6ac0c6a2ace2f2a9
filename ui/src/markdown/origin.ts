import { createContext, type FunctionComponent } from "preact";

export interface PictureProps {
  /** Relative to the document, or to its project if it starts with "/". It is decoded, and has no query or fragment. */
  path: string;
  alt: string;
  title?: string;
  /** As an `<img>` gave them: pixels, or a percentage. */
  width?: string;
  height?: string;
}

/** What the file that markdown comes from adds to it. Without one, a relative picture or link leads nowhere. */
export interface Origin {
  /** The number in the file of the text's first line, from 1. */
  firstLine: number;
  /** The agent typed the text, so its line breaks are kept. In a file, the lines of a paragraph run on. */
  typed?: boolean;
  /** Draws a relative picture. It stands in a line of text. */
  Picture: FunctionComponent<PictureProps>;
  /** Follows a relative link. The path is as a picture's, and the fragment is "" or decoded, without its "#". */
  open(path: string, fragment: string): void;
  /** The heading or anchor to scroll to once the text is drawn, and whenever this changes. */
  fragment?: string;
}

export const OriginContext = createContext<Origin | undefined>(undefined);
