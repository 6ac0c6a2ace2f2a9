// The one source of the theme. The build writes the page's CSS variables from it, and framed documents get
// the same values. Names without the "easel" prefix are the ones that canvas extensions expect of a host.

export type ColorMode = "light" | "dark";

const shared = {
  "--font-sans":
    'Inter, "Inter Variable", -apple-system, BlinkMacSystemFont, "Segoe UI", "Noto Sans", system-ui, sans-serif',
  "--font-mono": 'ui-monospace, "SF Mono", "Cascadia Mono", Menlo, Consolas, "DejaVu Sans Mono", monospace',
  "--font-weight-normal": "400",
  "--font-weight-medium": "500",
  "--font-weight-semibold": "600",
  "--text-body-small": "12px",
  "--leading-body-small": "16px",
  "--text-body-medium": "14px",
  "--leading-body-medium": "20px",
  "--text-body-large": "16px",
  "--leading-body-large": "24px",
  "--text-title-small": "16px",
  "--leading-title-small": "24px",
  "--text-title-medium": "20px",
  "--leading-title-medium": "28px",
  "--text-title-large": "26px",
  "--leading-title-large": "32px",
  "--color-white": "#ffffff",
  "--color-black": "#000000",
  "--easel-radius-control": "7px",
  "--easel-radius-panel": "10px",
};

/** Each colour as [light, dark]. A true colour is readable as text on its muted twin and on every background. */
const colors = {
  "--background-color-default": ["#ffffff", "#19191c"],
  "--background-color-muted": ["#f7f7f5", "#111113"],
  "--border-color-default": ["#e4e4e0", "#2e2e33"],
  "--border-color-muted": ["#eeeeeb", "#252529"],
  "--text-color-default": ["#1c1c1a", "#ececee"],
  "--text-color-muted": ["#686863", "#9d9da5"],
  "--color-focus-outline": ["#4147d5", "#9a9fff"],
  "--true-color-red": ["#b42318", "#ff9a8f"],
  "--true-color-red-muted": ["#fde8e6", "#3f1b19"],
  "--true-color-orange": ["#a8450a", "#ffb072"],
  "--true-color-orange-muted": ["#feecdc", "#3d2412"],
  "--true-color-yellow": ["#855700", "#f2c65c"],
  "--true-color-yellow-muted": ["#fdf1d2", "#382c10"],
  "--true-color-green": ["#11733a", "#6fd695"],
  "--true-color-green-muted": ["#e1f4e7", "#15311f"],
  "--true-color-blue": ["#175cc4", "#86b9ff"],
  "--true-color-blue-muted": ["#e4eefd", "#172a47"],
  "--true-color-purple": ["#7338c9", "#c9a4ff"],
  "--true-color-purple-muted": ["#f1e9fd", "#2e2047"],
  "--easel-accent": ["#4147d5", "#9a9fff"],
  "--easel-accent-muted": ["#ecedfd", "#27284b"],
  "--easel-on-accent": ["#ffffff", "#12122b"],
  "--easel-hover": ["#f1f1ee", "#26262b"],
  "--easel-border-strong": ["#cbcbc5", "#47474e"],
} as const;

function palette(side: 0 | 1): Record<string, string> {
  return Object.fromEntries(Object.entries(colors).map(([name, pair]) => [name, pair[side]]));
}

/** CSS variable names and their values, for each mode. */
export const tokens: Record<ColorMode, Record<string, string>> = {
  light: { ...shared, ...palette(0) },
  dark: { ...shared, ...palette(1) },
};
