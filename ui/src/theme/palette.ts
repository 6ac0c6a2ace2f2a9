// The colours that tell series and slices apart, in charts and in diagrams.

import type { ColorMode } from "./tokens";

const PALETTE: Record<ColorMode, string[]> = {
  light: [
    "#4147d5",
    "#e07a1f",
    "#14917e",
    "#c9407f",
    "#7d8a16",
    "#2b8fd9",
    "#9455d6",
    "#c9372c",
    "#8a6a45",
    "#6b7280",
  ],
  dark: [
    "#9a9fff",
    "#ffab5e",
    "#45cdb6",
    "#f783b8",
    "#c2d14f",
    "#62bbfa",
    "#c79bfa",
    "#ff8478",
    "#cfab80",
    "#a3a9b5",
  ],
};

/** The colour of the series at a place. Past the last, they start again. */
export function seriesColor(place: number, mode: ColorMode): string {
  return PALETTE[mode][place % PALETTE[mode].length] as string;
}
