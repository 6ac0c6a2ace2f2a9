// The files of a diff as the rows of a tree.

import type { Entry } from "./layout";

export interface TreeRow {
  /** A file's id, or a folder's path with a slash before and after it. */
  key: string;
  name: string;
  /** A folder has none. */
  entry?: Entry;
  parent?: TreeRow;
  /** These three count from 1. */
  level: number;
  position: number;
  siblings: number;
}

/** By name for a folder, and by id for a file. */
type Folder = Map<string, Folder | Entry>;

/** Rows are in the diff's order. A folder that holds nothing but another folder shares its row. */
export function treeRows(entries: Entry[], closed: ReadonlySet<string>): TreeRow[] {
  const root: Folder = new Map();
  for (const entry of entries) {
    let folder = root;
    for (const name of entry.file.path.split("/").slice(0, -1)) {
      if (!folder.has(`${name}/`)) folder.set(`${name}/`, new Map());
      folder = folder.get(`${name}/`) as Folder;
    }
    folder.set(`${entry.id} `, entry);
  }

  const rows: TreeRow[] = [];
  function add(folder: Folder, parent?: TreeRow): void {
    let position = 0;
    for (let [name, child] of folder) {
      const place = { parent, level: (parent?.level ?? 0) + 1, position: ++position, siblings: folder.size };
      if (!(child instanceof Map)) {
        rows.push({
          ...place,
          key: child.id,
          name: child.file.path.split("/").at(-1) || "Changes",
          entry: child,
        });
        continue;
      }
      for (let [only] = child; child.size === 1 && only?.[1] instanceof Map; [only] = child) {
        name += only[0];
        child = only[1];
      }
      const row = { ...place, key: (parent?.key ?? "/") + name, name: name.slice(0, -1) || "/" };
      rows.push(row);
      if (!closed.has(row.key)) add(child, row);
    }
  }
  add(root);
  return rows;
}
