// A text from a file, or one that names files. The Go side is internal/textfile.

import type { RefObject } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { CopyButton } from "../code/copy";
import { Listing } from "../code/listing";
import type { TextNode } from "../components.gen";
import { grouped, plural } from "../count";
import { useFollowed } from "../data/followed";
import { ShownContext, useTarget } from "../review/hooks";
import { same } from "../same";
import { scrollerOf } from "../scroller";
import { useSession } from "../session/session";
import { named } from "../surface/loading";
import { nextFrame } from "../surface/paint";
import { useScope } from "../surface/scope";
import type { TextFile } from "../wire";
import { Header } from "./header";
import { Prose } from "./prose";

/** A link that the user has followed. */
interface Step {
  path: string;
  fragment: string;
  /** How far the page was scrolled then. */
  scrollTop: number;
}

export function TextDocument({ node }: { node: TextNode }) {
  const way = useScope().keep(`way ${node.key}`, () => ({ node, steps: [] as Step[] }));
  const [, redraw] = useState({});
  const element = useRef<HTMLDivElement>(null);
  // A redraw shows what the agent named. Text that only grows leaves the user where they are.
  if (way.node !== node && (node.source || !node.content.startsWith(way.node.content))) way.steps = [];
  way.node = node;

  async function go(steps: Step[], arrive: (here: HTMLElement) => void): Promise<void> {
    way.steps = steps;
    redraw({});
    // The link or button that had the focus is about to go.
    element.current?.focus({ preventScroll: true });
    await nextFrame();
    if (element.current) arrive(element.current);
  }
  function open(path: string, fragment: string): void {
    const scrollTop = scrollerOf(element.current)?.scrollTop ?? 0;
    go([...way.steps, { path, fragment, scrollTop }], (here) => {
      const top = Math.max(scrollerOf(here)?.getBoundingClientRect().top ?? 0, 0);
      if (!fragment && here.getBoundingClientRect().top < top) here.scrollIntoView();
    });
  }
  const last = way.steps.at(-1);
  const back = () =>
    go(way.steps.slice(0, -1), (here) => scrollerOf(here)?.scrollTo({ top: last?.scrollTop }));

  const trail = way.steps.map(({ path }) => path);
  // The agent's own file counts as shown while the user reads one that it links to.
  const [own, setOwn] = useState<string>();
  useTarget({
    shown: own ? { version: own } : undefined,
    follow(to) {
      if (same(to, trail)) return;
      way.steps = to.map((path) => ({ path, fragment: "", scrollTop: 0 }));
      redraw({});
    },
  });
  return (
    <div
      ref={element}
      class={node.source || last ? "panel document" : "document-inline"}
      data-key={node.key}
      tabIndex={-1}
    >
      <Shown
        key={trail.join("\n")}
        {...{ node, trail, element, open }}
        fragment={last?.fragment}
        back={last && back}
        onShow={setOwn}
      />
    </div>
  );
}

interface Props {
  node: TextNode;
  trail: string[];
  fragment?: string;
  element: RefObject<Element | null>;
  open(path: string, fragment: string): void;
  back?(): void;
  /** Is told the version of the component's own file. */
  onShow(version: string | undefined): void;
}

const MAY_EMBED = /!\[|<img/i;

/** The component's own text, or the file that a trail of links leads to. */
function Shown({ node, trail, fragment, element, open, back, onShow }: Props) {
  const { ask } = useSession();
  const scope = useScope();
  const own = trail.length === 0;
  const inline = own && !node.source;

  async function load(last?: TextFile): Promise<TextFile | undefined> {
    if (inline && !MAY_EMBED.test(node.content)) return undefined;
    return (
      (await ask({ type: "text_file", surface: scope.id, key: node.key, trail, version: last?.version })) ??
      last
    );
  }
  const followed = useFollowed<TextFile | undefined>(node, element, load, { part: trail.join("\n") });
  const { value: file, error } = followed;

  const version = inline ? undefined : file?.version;
  const shown = useMemo(() => (own ? { version } : { version, trail }), [version]);
  useTarget({ shown: own || !version ? undefined : shown });
  useLayoutEffect(() => {
    if (own) onShow(version);
  }, [version]);

  // After each reading, since that clears the component's problems.
  useLayoutEffect(() => {
    if (!own) return;
    if (error) scope.problem(`${named(node)}: ${error.message}`);
    for (const [path, { problem }] of Object.entries(file?.pictures ?? {})) {
      if (problem) scope.problem(`${named(node)}: Could not load "${path}". ${problem}`);
    }
  });

  if (inline) return <Prose text={node.content} firstLine={1} typed pictures={file?.pictures} open={open} />;
  const name = file?.name ?? trail.at(-1) ?? node.source ?? "";
  return (
    <ShownContext.Provider value={shown}>
      <Header name={name} detail={file && extentOf(file)} file={followed} back={back}>
        {file?.text && <CopyButton text={file.text} what={file.format === "code" ? "code" : "markdown"} />}
      </Header>
      {file && <Body file={file} fragment={fragment} open={open} />}
    </ShownContext.Provider>
  );
}

function extentOf({ format, first_line: first, last_line: last, lines }: TextFile): string | undefined {
  if (first > 1 || last < lines)
    return `${first === last ? `Line ${first}` : `Lines ${first}–${last}`} of ${grouped(lines)}`;
  return format === "code" ? plural(lines, "line") : undefined;
}

function Body({ file, fragment, open }: { file: TextFile } & Pick<Props, "fragment" | "open">) {
  const { name, format, text, language, first_line: firstLine, pictures } = file;
  if (format === "picture") return <img class="document-picture" src={pictures[name]?.url} alt={name} />;
  if (file.lines === 0) return <p class="document-prose text-caption">This file is empty.</p>;
  const [, from, to = from] = /^L(\d+)(?:C\d+)?(?:-L?(\d+)(?:C\d+)?)?$/.exec(fragment ?? "") ?? [];
  // A link to a line of markdown shows its source, where that line can be seen.
  if (format === "code" || from) {
    const marked = from ? { first: Number(from), last: Number(to) } : undefined;
    return <Listing {...{ text, language, firstLine, marked }} />;
  }
  return (
    <div class="document-prose">
      <Prose {...{ text, firstLine, pictures, fragment, open }} />
    </div>
  );
}
