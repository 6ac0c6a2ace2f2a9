import type { Component } from "../components.gen";
import type { Surface } from "../wire";

const NARROW = new Set(["card", "stack", "text", "list", "badge", "button", "divider", "progress", "form"]);

/** Whether a surface asks something, with nothing in it that would use a wide canvas. */
export function isNarrowQuestion({ root, waited, review }: Surface): boolean {
  let asks = !!waited;
  const isNarrow = (node: Component): boolean => {
    if (!NARROW.has(node.type) || (node.type === "text" && node.source)) return false;
    const children = ("children" in node && node.children) || [];
    if (node.type !== "form") return children.every(isNarrow);
    asks = true;
    // Its children are previews, which stand side by side.
    return children.length === 0;
  };
  return !review && isNarrow(root) && asks;
}
