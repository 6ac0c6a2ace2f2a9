// The text of one version of a diff, fetched a piece at a time. The Go side is internal/page/diff.go.

import { signal } from "@preact/signals";
import type { highlight } from "../code/highlight";
import { delay } from "../delay";
import type { Transport } from "../session/transport";
import { nextFrame } from "../surface/paint";
import type { DiffLine, DiffQuery, DiffSummary, HeldDiff } from "../wire";
import { type Colours, colour } from "./colors";
import { type Block, type Entry, entriesOf, rowsIn } from "./layout";
import type { Side, Stretch } from "./lines";

/** Lines are fetched and coloured this many at a time, counted from the start of their stretch. */
const PIECE_LINES = 200;
/** The server gives no more than 5,000 lines at once. */
const PIECES_AT_ONCE = 25;
/** How long colouring goes on before the page answers the user again. */
const COLOURING_MS = 10;

export interface Piece {
  stretch: Stretch;
  from: number;
  count: number;
  loading?: Promise<void>;
  lines?: DiffLine[];
  colours?: Colours;
}

/** It is loaded only once there are lines on the screen. */
let highlighter: typeof highlight | undefined;

export class Content {
  readonly entries: Entry[];
  /** What every request about this version says. */
  readonly held: HeldDiff;
  /** Changes whenever lines or colours have arrived. */
  readonly arrivals = signal(0);
  /** Why the last request for lines failed. */
  readonly failure = signal<Error>();
  readonly #pieces = new Map<Stretch, Piece[]>();
  readonly #pictures = new Map<string, Promise<string | undefined>>();
  #wanted: Piece[] = [];
  #fetching?: Promise<void>;
  #colouring?: Promise<void>;

  constructor(
    readonly ask: Transport["ask"],
    view: DiffQuery,
    readonly summary: DiffSummary,
  ) {
    this.entries = entriesOf(summary);
    this.held = { ...view, version: summary.version };
  }

  pieceAt(stretch: Stretch, offset: number): Piece {
    const pieces = this.#pieces.get(stretch) ?? [];
    this.#pieces.set(stretch, pieces);
    const index = Math.floor(offset / PIECE_LINES);
    const from = index * PIECE_LINES;
    pieces[index] ??= { stretch, from, count: Math.min(PIECE_LINES, stretch.length - from) };
    return pieces[index];
  }

  lineAt(stretch: Stretch, offset: number): DiffLine | undefined {
    return this.pieceAt(stretch, offset).lines?.[offset % PIECE_LINES];
  }

  piecesOf(blocks: Block[]): Piece[] {
    const pieces = new Set<Piece>();
    for (const block of blocks) {
      if (block.kind !== "lines") continue;
      for (const cell of rowsIn(block).flat()) if (cell) pieces.add(this.pieceAt(block.stretch, cell.offset));
    }
    return [...pieces];
  }

  /** Fetches those of the pieces that have no lines yet. */
  async load(pieces: Piece[]): Promise<void> {
    const missing = pieces.filter(({ loading }) => !loading);
    const hunks = missing.filter(({ stretch }) => stretch.first !== undefined);
    for (let at = 0; at < hunks.length; at += PIECES_AT_ONCE) {
      const some = hunks.slice(at, at + PIECES_AT_ONCE);
      const spans = some.map(({ stretch: { file, first = 0 }, from, count }) => ({
        file,
        start: first + from,
        count,
      }));
      this.#receive(some, this.ask({ type: "diff_lines", ...this.held, spans }));
    }
    for (const piece of missing.filter(({ stretch }) => stretch.first === undefined)) {
      const { stretch, from, count } = piece;
      const span = { file: stretch.file, newStart: stretch.newStart + from, count };
      this.#receive([piece], Promise.all([this.ask({ type: "diff_context", ...this.held, ...span })]));
    }
    await Promise.all(pieces.map(({ loading }) => loading));
  }

  #receive(pieces: Piece[], answer: Promise<(DiffLine[] | null)[] | null>): void {
    const loading = answer.then(
      (lines) => {
        for (const [index, piece] of pieces.entries()) piece.lines = lines?.[index] ?? [];
        this.arrivals.value++;
      },
      (error) => {
        for (const piece of pieces) piece.loading = undefined;
        throw error;
      },
    );
    for (const piece of pieces) piece.loading = loading;
  }

  /** Fetches and colours the blocks that are in view. Unless they are complete, it returns a promise for that. */
  show(blocks: Block[]): Promise<unknown> | undefined {
    const wanted = this.piecesOf(blocks);
    this.#wanted = wanted;
    if (this.failure.peek()) return undefined;
    if (wanted.some(({ lines }) => !lines)) this.#fetching ??= this.#fetch();
    if (wanted.some(({ lines, colours }) => lines && !colours)) this.#colouring ??= this.#colour();
    return this.#fetching ?? this.#colouring;
  }

  /** One request runs at a time, so what is only scrolled past is never asked for. */
  async #fetch(): Promise<void> {
    try {
      do await this.load(this.#wanted);
      while (this.#wanted.some(({ lines }) => !lines));
    } catch (error) {
      this.failure.value = error as Error;
    }
    this.#fetching = undefined;
    await this.#colouring;
  }

  async #colour(): Promise<void> {
    await nextFrame();
    highlighter ??= (await import("../code/highlight")).highlight;
    while (this.#wanted.some(({ lines, colours }) => lines && !colours)) {
      await delay(0);
      this.colour(this.#wanted, COLOURING_MS);
    }
    this.#colouring = undefined;
  }

  /** Colours pieces for about `ms`, if the highlighter is there. */
  colour(pieces: Piece[], ms: number): void {
    const end = performance.now() + ms;
    for (const piece of pieces) {
      if (!highlighter || !piece.lines || piece.colours) continue;
      piece.colours = colour(piece, this.summary.files[piece.stretch.file]?.path ?? "", highlighter);
      this.arrivals.value++;
      if (performance.now() > end) return;
    }
  }

  /** A picture's URL. */
  picture(file: number, side: Side): Promise<string | undefined> {
    const key = `${file} ${side}`;
    const url =
      this.#pictures.get(key) ??
      this.ask({ type: "diff_image", ...this.held, file, side }).then((it) => it?.url);
    this.#pictures.set(key, url);
    url.catch(() => this.#pictures.delete(key));
    return url;
  }
}
