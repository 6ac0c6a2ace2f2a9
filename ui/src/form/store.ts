import { signal } from "@preact/signals";
import type { Field } from "../components.gen";
import type { Draft } from "../session/drafts";
import { slot } from "../storage";

/** What a draft is kept under. */
type Named = Pick<Field, "name" | "secret">;

/** Where a form keeps what the user has entered. Reading a draft subscribes to it. */
export interface DraftStore {
  get(field: Named): Draft | undefined;
  set(field: Named, draft: Draft): void;
}

/** Nothing tells the page when a form outside a surface is over, so the drafts of this many are kept. */
const KEPT_FORMS = 10;

/** The drafts of a form that is on no surface. With an id they outlast the page, unless they are secret or sent. */
export function ownStore(id?: string): DraftStore {
  const saved = slot<[id: string, drafts: [string, Draft][]][]>("localStorage", "forms");
  const drafts = signal(new Map(saved.read()?.find(([other]) => other === id)?.[1]));
  const secrets = new Set<string>();
  return {
    get: ({ name }) => drafts.value.get(name),
    set({ name, secret }, draft) {
      drafts.value = new Map(drafts.value).set(name, draft);
      if (secret) secrets.add(name);
      if (id === undefined) return;
      const kept = [...drafts.value].filter(([each, { answered }]) => !secrets.has(each) && !answered);
      const others = (saved.read() ?? []).filter(([other]) => other !== id).slice(1 - KEPT_FORMS);
      if (kept.length === 0 || !saved.write([...others, [id, kept]])) saved.write(others);
    },
  };
}
