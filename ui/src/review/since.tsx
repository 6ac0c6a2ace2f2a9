// The bar's control for comparing with an earlier round, and the way from one change to the next.

import { useLayoutEffect, useState } from "preact/hooks";
import { plural } from "../count";
import { Icon } from "../icon";
import { scrollerOf } from "../scroller";
import type { ChangedComponents, Round } from "../wire";
import { GIVEN } from "./batch";
import { unfold } from "./jump";
import { componentOf } from "./places";
import type { SurfaceReview } from "./state";

export function Since({ review, last }: { review: SurfaceReview; last: Round }) {
  const { since } = review;
  const rounds = review.rounds.value;
  const earlier = since.value !== undefined && since.value !== last.number;
  const compare = (round?: number) => {
    since.value = round;
  };
  const time = (at: number) => new Date(at).toLocaleTimeString(undefined, { timeStyle: "short" });
  return (
    <span class="review-since">
      {!!since.value && <Changes key={since.value} review={review} round={since.value} />}
      {!!since.value && rounds.length > 1 && (
        <select
          class="input"
          aria-label="Round"
          value={since.value}
          onChange={(event) => compare(Number(event.currentTarget.value))}
        >
          {rounds.toReversed().map(({ number, verdict, at }) => (
            <option key={number} value={number}>
              Round {number} · {GIVEN[verdict]} · {time(at)}
            </option>
          ))}
        </select>
      )}
      <label>
        <input
          type="checkbox"
          checked={!!since.value}
          onChange={() => compare(since.value ? undefined : last.number)}
        />
        {earlier ? "Since an earlier review" : "Since my last review"}
      </label>
    </span>
  );
}

/** Counts the changes outside diffs, which have counts of their own. */
function Changes({ review, round }: { review: SurfaceReview; round: number }) {
  const { session, view } = review;
  const [changed, setChanged] = useState<ChangedComponents>();
  const [drawn, setDrawn] = useState({ count: 0, complete: false });

  useLayoutEffect(() => {
    let current = true;
    session.ask({ type: "review_changed", ...view, since: round }).then(
      (answer) => current && setChanged(answer),
      () => current && setChanged(undefined),
    );
    return () => {
      current = false;
    };
  }, [JSON.stringify([view, session.versions.value[review.id], session.transport.status.value])]);

  useLayoutEffect(() => {
    const surface = review.frame?.firstElementChild;
    if (!surface || !changed) return;
    let outlined: HTMLElement[] = [];
    const outline = (components: HTMLElement[]) => {
      for (const component of outlined) delete component.dataset.change;
      for (const component of components) component.dataset.change = "replaced";
      outlined = components;
    };
    const update = () => {
      const components = changed.keys.flatMap((key) => componentOf(review, key) ?? []);
      outline(components.filter((one) => !one.matches("[data-compared], :has([data-compared])")));
      const complete = !surface.querySelector("[data-compared=false], .not-compared, .diff");
      setDrawn({ count: changesIn(review).length, complete });
    };
    const observer = new MutationObserver(update);
    observer.observe(surface, { subtree: true, childList: true, attributeFilter: ["data-compared"] });
    update();
    return () => {
      observer.disconnect();
      outline([]);
    };
  }, [changed]);

  if (!changed) return null;
  const { count, complete } = drawn;
  const parts = [
    count > 0 && plural(count, "change"),
    changed.removed > 0 && `${plural(changed.removed, "part")} removed`,
  ].filter(Boolean);
  const button = (by: 1 | -1, label: string, key: string) => (
    <button
      type="button"
      class="button-icon"
      aria-label={label}
      title={`${label} (${key})`}
      data-by={by}
      onClick={() => stepChange(review, by)}
    >
      <Icon name="down" size={14} />
    </button>
  );
  return (
    <span class="review-changes">
      {parts.join(", ") || (complete && "No changes found")}
      {count > 0 && button(-1, "Previous change", "p")}
      {count > 0 && button(1, "Next change", "n")}
    </span>
  );
}

/** The first element of each run of changes. */
function changesIn({ frame }: SurfaceReview): HTMLElement[] {
  const starts = "[data-change]:not([data-change] *, [data-change] + :not([data-key]))";
  return [...(frame?.querySelectorAll<HTMLElement>(starts) ?? [])];
}

/** The change that was gone to last, and where that left it. One near an end cannot be scrolled to the usual height. */
const visited = new WeakMap<SurfaceReview, { change: HTMLElement; top: number }>();

/** Goes to the next or the previous change, and returns whether there is any. */
export function stepChange(review: SurfaceReview, by: 1 | -1): boolean {
  const changes = changesIn(review);
  if (changes.length === 0) return false;
  const topOf = (change: Element) => change.getBoundingClientRect().top;
  const last = visited.get(review);
  const edge = Math.max(scrollerOf(review.frame ?? null)?.getBoundingClientRect().top ?? 0, 0);
  const at = last && topOf(last.change) === last.top ? changes.indexOf(last.change) : -1;
  const below = changes.findIndex((change) => topOf(change) >= edge);
  const next = at >= 0 ? at + by : (below < 0 ? changes.length : below) + Math.min(by, 0);
  const change = changes.at(next % changes.length) as HTMLElement;

  unfold(change, review);
  change.scrollIntoView({ block: change.offsetHeight > innerHeight / 2 ? "start" : "center" });
  change.animate({ outline: ["2px solid var(--easel-accent)", "2px solid transparent"] }, 1200);
  visited.set(review, { change, top: topOf(change) });
  return true;
}
