// A pin on a diagram holds on to the shape or label under it, and knows that by its words.

import { areaIn, type Ground, type Point } from "../pins/ground";
import { groundOfParts, type Part } from "../pins/parts";

/** Mermaid's groups that are one shape with its label. */
const SHAPE = "g.node, g.cluster, g.edgeLabel, g[data-et=participant]";

export function groundOfDiagram(picture: HTMLElement): Ground {
  const shapes = new Map<Element, string>();
  for (const label of picture.querySelector(".diagram-drawing")?.shadowRoot?.querySelectorAll("text") ?? []) {
    // Each line of a label is an element, with no space between them.
    const words = [...label.childNodes]
      .map(({ textContent }) => textContent)
      .join(" ")
      .replace(/\s+/g, " ")
      .trim();
    const shape = label.closest(SHAPE) ?? label;
    if (words && !shapes.has(shape)) shapes.set(shape, words);
  }
  const parts = [...shapes].map(
    ([shape, words]): Part => ({
      id: words,
      name: () => `"${words}"`,
      area: () => areaIn(picture.getBoundingClientRect(), shape.getBoundingClientRect()),
    }),
  );
  function at({ x, y }: Point): Part | undefined {
    const under = parts
      .map((part) => ({ part, ...part.area() }))
      .filter((area) => x >= area.x && y >= area.y && x <= area.x + area.width && y <= area.y + area.height);
    return under.sort((a, b) => a.width * a.height - b.width * b.height)[0]?.part;
  }
  return groundOfParts({ parts, at, element: picture });
}
