import { type ColorMode, tokens } from "../theme/tokens";

/** Every style variable of MCP Apps, from Easel's tokens. Some without the rest could clash with an app's own. */
export function styleVariables(mode: ColorMode): Record<string, string> {
  const token = (name: string, from = mode) => tokens[from][`--${name}`] as string;
  const inverse = mode === "dark" ? "light" : "dark";
  const tones = { info: "blue", danger: "red", success: "green", warning: "yellow" };
  const toned = (suffix = "") =>
    Object.fromEntries(
      Object.entries(tones).map(([tone, color]) => [tone, token(`true-color-${color}${suffix}`)]),
    );
  const sizes = (list: Record<string, [size: number, line: number]>) =>
    Object.fromEntries(
      Object.entries(list).flatMap(([name, [size, line]]) => [
        [`${name}-size`, `${size}px`],
        [`${name}-line-height`, `${line}px`],
      ]),
    );
  const shadow = (offset: number) =>
    `0 ${offset}px ${offset * 3}px rgb(0 0 0 / ${mode === "dark" ? 40 : 10}%)`;

  const groups: Record<string, Record<string, string>> = {
    "color-background": {
      primary: token("background-color-default"),
      secondary: token("background-color-muted"),
      tertiary: token("easel-hover"),
      inverse: token("background-color-default", inverse),
      ghost: "transparent",
      disabled: token("border-color-muted"),
      ...toned("-muted"),
    },
    "color-text": {
      primary: token("text-color-default"),
      secondary: token("text-color-muted"),
      tertiary: token("text-color-muted"),
      inverse: token("text-color-default", inverse),
      ghost: token("text-color-muted"),
      disabled: token("easel-border-strong"),
      ...toned(),
    },
    "color-border": {
      primary: token("easel-border-strong"),
      secondary: token("border-color-default"),
      tertiary: token("border-color-muted"),
      inverse: token("border-color-default", inverse),
      ghost: "transparent",
      disabled: token("border-color-muted"),
      ...toned(),
    },
    "color-ring": {
      primary: token("color-focus-outline"),
      secondary: token("text-color-muted"),
      inverse: token("color-focus-outline", inverse),
      ...toned(),
    },
    font: { sans: token("font-sans"), mono: token("font-mono") },
    "font-weight": {
      normal: token("font-weight-normal"),
      medium: token("font-weight-medium"),
      semibold: token("font-weight-semibold"),
      bold: "700",
    },
    "font-text": sizes({ xs: [11, 16], sm: [12, 16], md: [14, 20], lg: [16, 24] }),
    "font-heading": sizes({
      xs: [12, 16],
      sm: [14, 20],
      md: [16, 24],
      lg: [20, 28],
      xl: [26, 32],
      "2xl": [32, 40],
      "3xl": [40, 48],
    }),
    "border-radius": {
      xs: "2px",
      sm: "4px",
      md: token("easel-radius-control"),
      lg: token("easel-radius-panel"),
      xl: "14px",
      full: "9999px",
    },
    "border-width": { regular: "1px" },
    shadow: {
      hairline: `0 0 0 1px ${token("border-color-default")}`,
      sm: shadow(1),
      md: shadow(3),
      lg: shadow(8),
    },
  };
  return Object.fromEntries(
    Object.entries(groups).flatMap(([group, values]) =>
      Object.entries(values).map(([name, value]) => [`--${group}-${name}`, value]),
    ),
  );
}
