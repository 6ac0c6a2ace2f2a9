import { readFile } from "node:fs/promises";

const FONT_FACE = /@font-face\{[^}]*\}/g;

/**
 * Makes KaTeX's style sheet a module, of its rules and its fonts. The library is then one file, which serves the page
 * and an export alike. katex.d.ts has the module's type.
 * @type {import("esbuild").Plugin}
 */
export const katexStyles = {
  name: "katex-styles",
  setup(bundler) {
    bundler.onLoad({ filter: /katex\.min\.css$/ }, async ({ path }) => {
      const css = await readFile(path, "utf8");
      const fonts = (css.match(FONT_FACE) ?? []).map(async (face) => {
        const [family, style, weight] = ["family", "style", "weight"].map(
          (name) => face.match(`font-${name}:"?([^;"]+)`)?.[1],
        );
        const file = path.replace(/katex\.min\.css$/, face.match(/fonts\/[\w-]+\.woff2/)?.[0] ?? "");
        return { family, style, weight, base64: await readFile(file, "base64") };
      });
      const styles = { rules: css.replace(FONT_FACE, ""), fonts: await Promise.all(fonts) };
      return { contents: JSON.stringify(styles), loader: "json" };
    });
  },
};
