import { useLayoutEffect, useRef } from "preact/hooks";
import type { DiffNode } from "../components.gen";
import { Refresh, useFollowed } from "../data/followed";
import type { Content } from "../diff/content";
import { Diff } from "../diff/diff";
import { Reading } from "../diff/reading";
import { useReview } from "../review/hooks";
import { useSession } from "../session/session";
import { named } from "./loading";
import { useScope } from "./scope";

export function DiffView({ node }: { node: DiffNode }) {
  const { ask } = useSession();
  const review = useReview();
  const scope = useScope();
  const root = useRef<HTMLDivElement>(null);
  // Another diff in the same place starts with no filter and nothing folded.
  const name = JSON.stringify([node.key, node.git, node.source, node.path]);
  const reading = scope.keep(`diff ${name}`, () => new Reading(review));
  const target = { surface: scope.id, key: node.key };
  const followed = useFollowed<Content>(node, root, (last) => reading.load(ask, target, last), {
    inputs: [reading, reading.ignoreSpace.value, reading.attempt.value, review?.since.value],
    reload: (shown) => reading.load(ask, target, shown, shown.held.version),
  });
  const { value, error } = followed;
  useLayoutEffect(() => {
    if (error) scope.problem(`${named(node)}: ${error.message}`);
  }, [error]);

  return (
    <Diff root={root} reading={reading} content={value} error={error} hold={scope.holdPaint}>
      <Refresh of={followed} />
    </Diff>
  );
}
