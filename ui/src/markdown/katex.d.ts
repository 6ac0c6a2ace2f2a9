/** See build.mjs. */
declare module "katex/dist/katex.min.css" {
  export const rules: string;
  export const fonts: { family: string; style: string; weight: string; base64: string }[];
}
