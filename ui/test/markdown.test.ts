import assert from "node:assert/strict";
import { test } from "node:test";
import { TooMuch } from "../src/markdown/limits";
import { read, Stream } from "../src/markdown/read";
import { mayMultiply } from "../src/markdown/svg";
import { type Child, type Part, textOf } from "../src/markdown/tree";

const partsOf = (source: string, firstLine = 1) => read(source, { breaks: true, firstLine }).parts;

/** Elements as `name(children)`. */
function sketch(children: Child[]): string {
  return children
    .map((child) => (typeof child === "string" ? child : `${child.tag}(${sketch(child.children)})`))
    .join("");
}

function all(children: Child[]): Part[] {
  return children.flatMap((child) => (typeof child === "string" ? [] : [child, ...all(child.children)]));
}

const READINGS: Record<string, Record<string, string>> = {
  tildes: {
    "3~5 min and 10~20 MB": "p(3~5 min and 10~20 MB)",
    "~/a and ~b~": "p(~/a and ~b~)",
    "~~about 3~5 min~~": "p(del(about 3~5 min))",
  },
  "CJK emphasis": {
    "これは**「重要」**です": "p(これはstrong(「重要」)です)",
    "**注意：**这是": "p(strong(注意：)这是)",
    "**테스트(test)**는": "p(strong(테스트(test))는)",
    "旧~~（删除）~~新": "p(旧del(（删除）)新)",
  },
  maths: {
    "$a_1 * b_2$ and $c*d$.": "p(math(a_1 * b_2) and math(c*d).)",
    "*so $x^*$ is*": "p(em(so math(x^*) is))",
    "$2x + 1$, $5$ and $`a $ b`$": "p(math(2x + 1), math(5) and math(a $ b))",
    其中$n$是: "p(其中math(n)是)",
    "So:\n$$\na\n- b\n$$\nThen": "p(So:)math(\na\n- b\n)p(Then)",
    "- $$x$$": "ul(li(math(x)))",
    "```math\nx\n```": "math(x)",
  },
  "dollars that are not maths": Object.fromEntries(
    [
      "$5 now and $10 later",
      "$5-$10, or $5/$6",
      "$5 here or 6$ there",
      "US$5 and AU$7",
      "$5 (US$)",
      "$HOME/$USER and $A:$(b)",
      "$, $$ or $$$",
      "价格$5和$10",
    ].map((text) => [text, `p(${text})`]),
  ),
  "dollars beside markup": {
    "\\$x$": "p($x$)",
    "$5 for `$`": "p($5 for code($))",
    "**$5** or **$**": "p(strong($5) or strong($))",
  },
  HTML: {
    "a<br>b<BR/>H<sub>2</sub>O": "p(abr()bbr()Hsub(2)O)",
    "<details><summary>S</summary>\n\n*a*\n\n</details>\n\nb": "details(summary(S)p(em(a)))p(b)",
    "<details>\n\na</details>\n\nb": "details(p(a))p(b)",
    "- <details>\n\n  a\n\nb": "ul(li(details(p(a))))p(b)",
    "<ul><li>a<li>b</ul>": "ul(li(a)li(b))",
    "<table><tr><td>a<td>b<tr><td>c</table>": "table(tr(td(a)td(b))tr(td(c)))",
    "<p>a<p>b": "p(a)p(b)",
    "a <!-- b --> c\n\n<!--\nd\n\ne\n-->": "p(a  c)",
  },
  "tags that stay text": {
    "List<Order>, Map<K, V>, Vec<U> and Box<Img>": "p(List<Order>, Map<K, V>, Vec<U> and Box<Img>)",
    "Wrap *it* in a <div> or </span>": "p(Wrap em(it) in a <div> or </span>)",
    "<script>a<b>c</b></script>": "p(<script>a<b>c</b></script>)",
    "<div><iframe src=x></iframe></div>": "div(<iframe src=x></iframe>)",
    "<!-- never closed": "p(<!-- never closed)",
  },
  alerts: {
    "> [!NOTE]\n> a": "alert(p(a))",
    "> [!tip] a": "alert(p(a))",
    "> [!CAUTION]\n>\n> - a": "alert(ul(li(span(a))))",
    "> [!OTHER]": "blockquote(p([!OTHER]))",
  },
  footnotes: {
    "a[^X] [^none]\n[^unused]: c\n[^x]: b\n\n    more":
      "p(asup(a(1)) [^none])ol(li(p(b)p(more a(↩\ufe0e)))li(p(c)))",
  },
  "front matter": {
    '---\ntitle: "A: b"\ntags:\n  - c\n---\nd': "table(tr(th(title)td(A: b))tr(th(tags)td(- c)))p(d)",
    "---\nSome words\n---": "hr()h2(Some words)",
    "---\nNote: a\nand prose\n\n---": "hr()p(Note: abr()and prose)hr()",
  },
};

for (const [kind, readings] of Object.entries(READINGS)) {
  test(`markdown reads ${kind}`, () => {
    for (const [source, want] of Object.entries(readings))
      assert.equal(sketch(partsOf(source)), want, source);
  });
}

test("only the listed attributes are kept", () => {
  const source =
    '<img src="data:image/svg+xml,x" onerror=a style="b" class=c WIDTH=20 height="1e9" href=d alt=\'e\'>';
  assert.deepEqual(all(partsOf(source)).at(-1)?.attributes, { width: "20", alt: "e" });
});

test("headings have GitHub's anchors", () => {
  const { headings } = read("# A `b`, *c*!\n## Über\n## Über\n<h3>Über-1</h3>", {
    breaks: true,
    firstLine: 1,
  });
  assert.deepEqual(
    headings.all.map(({ anchor }) => anchor),
    ["a-b-c", "über", "über-1", "über-1-1"],
  );
});

test("what is slow to draw counts for more", () => {
  for (const piece of ["<hr>", "$x$\n\n", "```mermaid\npie\n```\n"])
    assert.throws(() => partsOf(piece.repeat(6000)), TooMuch);
});

/** Writes documents in which the words of line N are "LN". */
function author(seed: number) {
  let state = seed;
  const below = (n: number) => {
    state = (Math.imul(state, 1103515245) + 12345) >>> 0;
    return (state >>> 16) % n;
  };
  const pick = <T>(...choices: T[]) => choices[below(choices.length)] as T;
  const some = (make: () => string[]) => Array.from({ length: 1 + below(3) }, make);
  const under = (lines: string[], first: string, rest: string) =>
    lines.map((line, i) => (i ? rest : first) + line);
  const leaves = [
    () => some(() => [pick("@", "**@** @", "@ $x$", "@\t@")]).flat(),
    () => [pick("# @", "###\t@")],
    () => ["@", "==="],
    () => ["```go", "@", "", "\t@", "```"],
    () => ["$$", "@", "$$"],
    () => ["| @ | @ |", "|---|---|", ...some(() => ["| @ | @ |"]).flat()],
    () => ["<!--", "", "-->"],
    () => ["<div>", "<p>@", "@</p>", "</div>"],
    () => ["> @", "@", "> @"],
    () => ["- @", "@", "-", "  @", "- [x] @"],
  ];
  const blocks = (depth: number): string[] =>
    some(() => [...block(depth), ...pick([""], ["", ""], [" "])])
      .flat()
      .slice(0, -1);
  function block(depth: number): string[] {
    if (depth === 0 || below(2)) return pick(...leaves)();
    const [first, rest] = pick(["> ", "> "], ["* ", "  "], ["1. ", "   "], ["+\t", "\t"], ["", ""]) as [
      string,
      string,
    ];
    if (!first) return ["<details>", "<summary>@</summary>", "", ...blocks(depth - 1), "", "</details>"];
    return some(() => [...under(blocks(depth - 1), first, rest), ...(first === "> " ? [">"] : [])]).flat();
  }
  const lines = [
    ...pick([], ["", ""], ["---", "a: @", "", "b:", "  - @", "---"]),
    ...blocks(3),
    ...pick([], ["", "@[^a]", "", "[^a]: @", "", "    @", "", "[b]: /c", "", "@"]),
  ];
  const firstLine = lines[0] === "---" ? 1 : pick(1, 40);
  const source = lines.map((line, i) => line.replaceAll("@", `L${firstLine + i}.`)).join(pick("\n", "\r\n"));
  return { source, firstLine, below };
}

const numbersIn = (text: string) => [...text.matchAll(/L(\d+)\./g)].map(([, line]) => Number(line));

test("every block has the lines of its own words, and of no others", () => {
  for (let seed = 1; seed <= 400; seed++) {
    const { source, firstLine } = author(seed);
    const parts = partsOf(source, firstLine);
    const written = [...new Set(numbersIn(source))];
    const seen = new Set<number>();
    for (const part of all(parts)) {
      if (!part.span) continue;
      const { line, endLine } = part.span;
      const own = [...new Set(numbersIn(textOf(part)))];
      const within = written.filter((number) => line <= number && number <= endLine);
      assert.deepEqual(own, within, `seed ${seed}: ${part.tag} at ${line}-${endLine} of\n${source}`);
      for (const number of own) seen.add(number);
    }
    assert.equal(seen.size, written.length, `seed ${seed}`);
  }
});

test("a stream reads as the whole text does, wherever it is cut", () => {
  for (let seed = 1; seed <= 100; seed++) {
    const { source, below } = author(seed);
    const stream = new Stream();
    for (let end = 0; end < source.length; end += 1 + below(5 + (source.length >> 4)))
      stream.read(source.slice(0, end), true);
    assert.deepEqual(stream.read(source, false), partsOf(source), `seed ${seed}:\n${source}`);
  }
});

test("any jumble of markup is read, with lines that are in the text", () => {
  const marks =
    "\n|\n\n| |\t|> |- |1. |```|$|$$|<b>|</b>|<div>|</div>|<p>|<td>|<!--|-->|[^a]|: |[|](|)|*|~~|---|#|a|[!NOTE]".split(
      "|",
    );
  for (let seed = 1; seed <= 2000; seed++) {
    const { below } = author(seed);
    const source = Array.from({ length: 30 }, () => marks[below(marks.length)]).join("");
    for (const { span } of all(partsOf(source))) {
      assert.ok(
        !span || (span.line >= 1 && span.line <= span.endLine && span.endLine <= source.split("\n").length),
        source,
      );
    }
  }
});

test("an embedded SVG that can multiply its elements is known, however it is encoded", () => {
  const encodings = [
    (markup: string) => `data:image/svg+xml,${markup}`,
    (markup: string) => `DATA:image/SVG+xml;utf8,100%${encodeURIComponent(markup)}`,
    (markup: string) => `data:image/svg+xml;base64,${btoa(markup)}#view`,
    (markup: string) => `data:image/svg+xml;base64,${Buffer.from(markup, "utf16le").toString("base64")}`,
  ];
  for (const url of encodings) {
    assert.equal(mayMultiply(url('<svg><pattern patternUnits="userSpaceOnUse"/></svg>')), false);
    for (const markup of ["<svg><use/>", "<svg><s:use/>", '<!DOCTYPE svg [<!ENTITY a "<g/>">]>'])
      assert.equal(mayMultiply(url(markup)), true, url(markup));
  }
  assert.equal(mayMultiply(`data:image/png;base64,${btoa("<use")}`), false);
});
