// A log's colours were chosen for some terminal. Here they must be readable on a light page and on a dark one.

import type { LogSpan } from "../wire";

/** Each basic colour as text in the page's theme, and as a background, which is the same in both modes. */
const BASIC: Record<string, [text: string, fill: string]> = {
  black: ["var(--text-color-default)", "#1c1c1a"],
  red: ["var(--true-color-red)", "#c4291c"],
  green: ["var(--true-color-green)", "#11733a"],
  yellow: ["var(--true-color-yellow)", "#f2c65c"],
  blue: ["var(--true-color-blue)", "#175cc4"],
  magenta: ["var(--true-color-purple)", "#8b3bc4"],
  cyan: ["light-dark(#0a6c78, #62d3df)", "#0a6c78"],
  white: ["var(--text-color-default)", "#e4e4e0"],
  gray: ["var(--text-color-muted)", "#686863"],
};

// Text within these has a contrast of 4.5 on the page, and on the tint of a marked line.
const LIGHTEST_ON_LIGHT = 0.135;
const DARKEST_ON_DARK = 0.3;

type Rgb = number[];

function rgb(color: string): Rgb {
  const hex = BASIC[color]?.[1] ?? color;
  return [1, 3, 5].map((i) => Number.parseInt(hex.slice(i, i + 2), 16));
}

const css = (color: Rgb) => `rgb(${color.join(" ")})`;

/** Relative luminance, as WCAG defines it. */
function luminance(color: Rgb): number {
  const [red = 0, green = 0, blue = 0] = color.map((channel) =>
    channel <= 10 ? channel / 3294 : ((channel / 255 + 0.055) / 1.055) ** 2.4,
  );
  return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
}

function contrast(a: Rgb, b: Rgb): number {
  const ratio = (luminance(a) + 0.05) / (luminance(b) + 0.05);
  return Math.max(ratio, 1 / ratio);
}

/** Mixes in as little black (0) or white (255) as makes a colour readable. */
function mixed(color: Rgb, towards: number, readable: (luminance: number) => boolean): string {
  for (let part = 0; ; part += 0.05) {
    const result = color.map((channel) => Math.round(channel + (towards - channel) * part));
    if (readable(luminance(result))) return css(result);
  }
}

export function colorsOf(span: LogSpan): { color?: string; backgroundColor?: string } {
  const [color, background] = span.inverse
    ? [span.background, span.color ?? "gray"]
    : [span.color, span.background];
  if (background) {
    const fill = rgb(background);
    const choices = [color ?? background, "#ffffff", "#000000"].map(rgb);
    const text = choices.find((choice) => contrast(choice, fill) >= 4.5) as Rgb;
    return { color: css(text), backgroundColor: css(fill) };
  }
  if (!color) return span.dim ? { color: "var(--text-color-muted)" } : {};
  const basic = BASIC[color];
  if (basic) return { color: basic[0] };
  const onLight = mixed(rgb(color), 0, (found) => found <= LIGHTEST_ON_LIGHT);
  const onDark = mixed(rgb(color), 255, (found) => found >= DARKEST_ON_DARK);
  return { color: `light-dark(${onLight}, ${onDark})` };
}
