import { type ColorMode, tokens } from "../theme/tokens";

/**
 * Canvases use a true colour both for text and as the fill behind white text. The page's dark ones are too
 * pale for the second.
 */
const MID_TONES = {
  "--true-color-red": "#f7625a",
  "--true-color-orange": "#e2732b",
  "--true-color-yellow": "#bd8d16",
  "--true-color-green": "#33a85c",
  "--true-color-blue": "#4f93f7",
  "--true-color-purple": "#a87af5",
};

/** The CSS variables that a canvas gets: the page's public ones, and more that published extensions use. */
export function canvasTokens(mode: ColorMode): Record<string, string> {
  const shared = Object.entries(tokens[mode]).filter(([name]) => !name.startsWith("--easel-"));
  return {
    ...Object.fromEntries(shared),
    ...(mode === "dark" && MID_TONES),
    "--color-canvas-subtle": "var(--background-color-muted)",
    "--font-sans-display": "var(--font-sans)",
    "--text-caption": "12px",
    "--text-code-inline": "12px",
    "--text-color-link": "var(--true-color-blue)",
    "--n-2-10": "color-mix(in srgb, var(--text-color-default) 5%, transparent)", // a neutral wash
  };
}
