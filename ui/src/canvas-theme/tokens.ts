import { type ColorMode, tokens } from "../theme/tokens";

/** The CSS variables that a canvas gets: the page's public ones, and more that published extensions use. */
export function canvasTokens(mode: ColorMode): Record<string, string> {
  const shared = Object.entries(tokens[mode]).filter(([name]) => !name.startsWith("--easel-"));
  return {
    ...Object.fromEntries(shared),
    "--font-sans-display": "var(--font-sans)",
    "--text-caption": "12px",
    "--text-code-inline": "12px",
    "--text-color-link": "var(--true-color-blue)",
    "--n-2-10": "color-mix(in srgb, var(--text-color-default) 5%, transparent)", // a neutral wash
  };
}
