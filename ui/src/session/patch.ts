import type { Component } from "../components.gen";
import type { Edit } from "../wire";

/** Returns the tree with an edit made. Whatever the edit does not touch keeps its identity. */
export function edited(node: Component, edit: Edit): Component {
  if (node.key === edit.key) {
    const fields: Record<string, unknown> = { ...node, ...edit.set };
    for (const [name, value] of Object.entries(edit.set ?? {})) if (value === null) delete fields[name];
    for (const [name, added] of Object.entries(edit.append ?? {})) {
      const old = fields[name];
      fields[name] =
        typeof added === "string" ? `${old ?? ""}${added}` : ((old ?? []) as unknown[]).concat(added);
    }
    // The page asks the server for the rows that it draws.
    delete fields.rows;
    return fields as unknown as Component;
  }
  if (!("children" in node)) return node;
  const children: Component[] = node.children ?? [];
  for (const [i, child] of children.entries()) {
    const changed = edit.remove && child.key === edit.key ? [] : [edited(child, edit)];
    if (changed[0] !== child) return { ...node, children: children.toSpliced(i, 1, ...changed) } as Component;
  }
  return node;
}
