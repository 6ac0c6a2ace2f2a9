import type { DiffNode } from "../components.gen";
import { Diff } from "../diff/diff";
import { useHighlighting } from "./loading";

export function DiffView({ node }: { node: DiffNode }) {
  useHighlighting(true);
  if (node.diff !== undefined) return <Diff unified={node.diff} />;
  return <Diff path={node.path ?? ""} oldText={node.old} newText={node.new ?? ""} />;
}
