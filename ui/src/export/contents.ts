import type { SeriesState } from "../data/series";
import type { Entry, Surface } from "../wire";

/** What an exported file holds. An empty list is null. The Go side is internal/export. */
export interface Contents {
  title: string;
  /** When it was made, in milliseconds since the epoch. */
  at: number;
  /** It is a session, and not one surface. */
  whole: boolean;
  surfaces: Surface[] | null;
  entries: Entry[] | null;
  charts: { surface: string; key: string; answer: SeriesState }[] | null;
  /** How many canvases of extensions were open. They are not in it. */
  canvases?: number;
  /** The relay's document, if there are html components. */
  frame?: string;
}
