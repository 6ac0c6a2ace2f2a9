import { type Signal, signal } from "@preact/signals";
import { type Slot, slot } from "../storage";
import type { FormValues } from "../wire";
import type { Transport } from "./transport";

/** How much of a long answer the server is told. */
const REPORTED_LENGTH = 4000;

/** What the user entered in one field. */
export interface Entered {
  value: FormValues[string];
  /** The option Other, whose text stays while another is chosen. */
  other?: { chosen: boolean; text: string };
}

/** The answer that was entered, with the text of Other in the place of an option's value. */
export function answerIn({ value, other }: Entered): FormValues[string] {
  if (!other?.chosen) return value;
  return Array.isArray(value) ? [...value, other.text] : other.text;
}

export interface Draft extends Entered {
  /** For a tick or a choice, what it was made under. */
  basis?: string;
  /** The seq of the form's answer, if it had one when this was entered. */
  after?: number;
  /** Once the value has been submitted, the question that it answered. */
  answered?: string;
}

export type DraftPath = [surface: string, key: string, field: string];

/** A session's form drafts. They last through redraws and reloads, until their surface is closed. */
export class Drafts {
  readonly #saved: Slot<Record<string, Draft>>;
  readonly #cells = new Map<string, Signal<Draft | undefined>>();
  readonly #transport: Transport;

  constructor(session: string, transport: Transport) {
    this.#transport = transport;
    this.#saved = slot("localStorage", `drafts:${session}`);
    for (const [name, draft] of Object.entries(this.#saved.read() ?? {})) this.#cell(name).value = draft;
  }

  /** Reading a draft subscribes to it. */
  get(path: DraftPath): Draft | undefined {
    return this.#cell(JSON.stringify(path)).value;
  }

  set(path: DraftPath, draft: Draft): void {
    const name = JSON.stringify(path);
    this.#cell(name).value = draft;
    // Storage is read again because another tab may have added drafts of its own.
    const { [name]: _, ...others } = this.#saved.read() ?? {};
    // A draft that does not fit must not take the others with it.
    if (!this.#saved.write({ ...others, [name]: draft })) this.#saved.write(others);
    this.#report(path, draft);
  }

  /** A draft that is no field of a form, such as a table's ticked rows. */
  list<Item>(path: DraftPath): Item[] {
    return (this.get(path)?.value ?? []) as Item[];
  }

  setList(path: DraftPath, items: unknown[]): void {
    this.set(path, { value: items as string[] });
  }

  /** Tells a server that has just been reached what it may have missed. */
  reportAll(): void {
    for (const [name, draft] of Object.entries(this.#saved.read() ?? {}))
      this.#report(JSON.parse(name), draft);
  }

  /** Forgets the drafts of every surface that is not open. */
  prune(open: ReadonlyMap<string, unknown>): void {
    const lives = (name: string) => open.has((JSON.parse(name) as DraftPath)[0]);
    for (const name of this.#cells.keys()) if (!lives(name)) this.#cells.delete(name);
    const kept = Object.entries(this.#saved.read() ?? {}).filter(([name]) => lives(name));
    this.#saved.write(kept.length ? Object.fromEntries(kept) : undefined);
  }

  #report([surface, key, field]: DraftPath, draft: Draft): void {
    const value = answerIn(draft);
    const long = typeof value === "string" && value.length > REPORTED_LENGTH;
    const told = long ? `${value.slice(0, REPORTED_LENGTH).toWellFormed()}…` : value;
    this.#transport.send({
      type: "draft",
      surface,
      key,
      field,
      value: draft.answered === undefined ? told : undefined,
    });
  }

  #cell(name: string): Signal<Draft | undefined> {
    const cell = this.#cells.get(name) ?? signal();
    this.#cells.set(name, cell);
    return cell;
  }
}
