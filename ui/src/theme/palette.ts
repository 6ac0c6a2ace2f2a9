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

/** How many places have a colour that was chosen for them. */
export const CHOSEN_COLORS = PALETTE.light.length;

/** Turning by this many degrees again and again never comes back to a hue, and keeps neighbours far apart. */
const GOLDEN_ANGLE = 137.508;

/** The colour of the series at a place. No two places share one. */
export function seriesColor(place: number, mode: ColorMode): string {
  const further = place - CHOSEN_COLORS;
  const lightness = (mode === "light" ? [64, 30, 48] : [50, 84, 64])[further % 3];
  return (
    PALETTE[mode][place] ?? `hsl(${((140 + further * GOLDEN_ANGLE) % 360).toFixed(1)}, 52%, ${lightness}%)`
  );
}
