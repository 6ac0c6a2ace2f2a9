import { type Signal, signal } from "@preact/signals";
import { type Slot, slot } from "../storage";
import type { CommentBody, Spot } from "../wire";

/** A comment that is being written: a new one, a reply, or an edit. */
export interface Box {
  id: string;
  surface: string;
  /** The surface's, when the user pointed at the spots. */
  revision: number;
  spots: Spot[];
  /** The text there, if it is such that a replacement can be suggested. */
  quote?: string;
  /** The id of the thread that it is in, and of the comment that it edits. */
  thread?: string;
  edits?: string;
  /** It is drawn in the list, and not at its spots. */
  aside?: boolean;
  /** What keeps it from being added or sent. */
  problem?: string;
}

export const isBlank = ({ text, suggestion, images }: CommentBody) =>
  !text.trim() && suggestion === undefined && !images?.length;

/** A session's open boxes. What is typed in them lasts through redraws and reloads. */
export class Boxes {
  /** Typing does not change it. */
  readonly all = signal<readonly Box[]>([]);
  /** The id of the box that is to take the focus. */
  readonly wanted = signal<string>();
  readonly #bodies = new Map<string, Signal<CommentBody>>();
  readonly #saved: Slot<Record<string, { box: Box; body: CommentBody }>>;

  constructor(session: string) {
    this.#saved = slot("localStorage", `comments:${session}`);
    const saved = Object.values(this.#saved.read() ?? {});
    for (const { box, body } of saved) this.#bodies.set(box.id, signal(body));
    this.all.value = saved.map(({ box }) => box);
  }

  /** Reading it subscribes to it. */
  body({ id }: Box): CommentBody {
    return this.#bodies.get(id)?.value ?? { text: "" };
  }

  /** Opens a box in place of those that are blank. */
  open(about: Omit<Box, "id">, body: CommentBody = { text: "" }): Box {
    for (const box of this.all.peek()) if (isBlank(this.body(box))) this.close(box);
    const box = { ...about, id: crypto.randomUUID() };
    this.#bodies.set(box.id, signal(body));
    this.wanted.value = box.id;
    this.all.value = [...this.all.peek(), box];
    this.#save(box.id);
    return box;
  }

  type({ id }: Box, change: Partial<CommentBody>): void {
    const body = this.#bodies.get(id);
    if (body) body.value = { ...body.peek(), ...change };
    this.#save(id);
  }

  change({ id }: Box, change: Partial<Box>): void {
    this.all.value = this.all.peek().map((box) => (box.id === id ? { ...box, ...change } : box));
    this.#save(id);
  }

  /** Points a box at other spots, and gives it the focus. */
  move(box: Box, spots: Spot[], quote?: string): void {
    this.wanted.value = box.id;
    this.change(box, { spots, quote });
  }

  close({ id }: Box): void {
    this.#bodies.delete(id);
    this.all.value = this.all.peek().filter((box) => box.id !== id);
    this.#save(id);
  }

  #save(id: string): void {
    // Storage is read again because another tab may have boxes of its own.
    const { [id]: _, ...others } = this.#saved.read() ?? {};
    const box = this.all.peek().find((open) => open.id === id);
    const body = this.#bodies.get(id)?.peek();
    if (box && body && !isBlank(body) && this.#saved.write({ ...others, [id]: { box, body } })) return;
    this.#saved.write(Object.keys(others).length ? others : undefined);
  }
}
