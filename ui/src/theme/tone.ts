import type { ColorMode } from "./tokens";

const tones = new Map<string, ColorMode | undefined>();
let pixel: OffscreenCanvasRenderingContext2D | null;

/** Whether a CSS colour is a light or a dark one to write on. It is neither if what lies behind shows through much. */
export function toneOf(color: string): ColorMode | undefined {
  if (!tones.has(color)) {
    // Painting it is the one way to read every notation.
    pixel ??= new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
    if (!pixel) return undefined;
    pixel.clearRect(0, 0, 1, 1);
    pixel.fillStyle = color;
    pixel.fillRect(0, 0, 1, 1);
    const [red = 0, green = 0, blue = 0, alpha = 0] = pixel.getImageData(0, 0, 1, 1).data;
    const luminance = 0.2126 * red ** 2.2 + 0.7152 * green ** 2.2 + 0.0722 * blue ** 2.2;
    tones.set(color, alpha < 100 ? undefined : luminance > 0.18 * 255 ** 2.2 ? "light" : "dark");
  }
  return tones.get(color);
}
