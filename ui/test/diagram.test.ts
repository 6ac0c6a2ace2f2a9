import assert from "node:assert/strict";
import { test } from "node:test";
import { parse } from "mermaid";
import { repair } from "../src/diagram/repair";

const isValid = async (text: string) => !!(await parse(text, { suppressErrors: true }));

const SLIPS: Record<string, Record<string, string>> = {
  "flowchart LR": {
    "A[parse(input)] -->|retry (3x)| B[Done]": 'A["parse(input)"] -->|"retry (3x)"| B[Done]',
    "A[items[0]] --> B(f(x)) --> C{ok (y/n)?}": 'A["items[0]"] --> B("f(x)") --> C{"ok (y/n)?"}',
    "A[(db (main))] --> B([go (x)]) & C((f(x))) & D{{a[0]}}":
      'A[("db (main)")] --> B(["go (x)"]) & C(("f(x)")) & D{{"a[0]"}}',
    "A[(a) or (b)] --> B>f(x)]": 'A["(a) or (b)"] --> B>"f(x)"]',
    'A[say "hi"] --> B["say "hi" now"] --> C["a \\"b\\""]':
      'A["say #quot;hi#quot;"] --> B["say #quot;hi#quot; now"] --> C["a #quot;b#quot;"]',
    "A[/api/users] --> B[GET /u/{id}] --> C[a|b] --> D[/in/]":
      'A["/api/users"] --> B["GET /u/{id}"] --> C["a|b"] --> D[/in/]',
    "A[1) First] -- try (x) --> B[解析(输入)]:::hot": 'A["1) First"] -- try (x) --> B["解析(输入)"]:::hot',
    "A [x] -> B → C -->|y|> D[] %% note": 'A[x] --> B --> C -->|y| D[" "]',
    "A --> B: on retry (2)": 'A -->|"on retry (2)"| B',
    "subgraph Front end (web)\nA-->end\nend": 'subgraph "Front end (web)"\nA-->end_["end"]\nend',
    "subgraph f [Front (web)]\nA --> end[Done]\nend\nstyle end fill:red":
      'subgraph f["Front (web)"]\nA --> end_[Done]\nend\nstyle end_ fill:red',
  },
  sequenceDiagram: {
    "A->>B: lock; write #9829; go\nA->>B: x; B->>A: y": "A->>B: lock#59; write #9829; go\nA->>B: x; B->>A: y",
  },
  pie: { 'title Share: 2\nLinux (x86) : 3\n"Mac": 4%': 'title Share: 2\n"Linux (x86)" : 3\n"Mac" : 4' },
  erDiagram: { "A ||--o{ B : has (many)\nB }|..|| C": 'A ||--o{ B : "has (many)"\nB }|..|| C : ""' },
  classDiagram: { "class Box<T>": "class Box~T~" },
  mindmap: { " root((a))\n  f(x) is slow\n  b[g(y)]": ' root((a))\n  ["f(x) is slow"]\n  b["g(y)"]' },
  "xychart-beta": { "x-axis [Q1 (est), Q2]\nbar [1, 2]": 'x-axis ["Q1 (est)", "Q2"]\nbar [1, 2]' },
};

for (const [kind, slips] of Object.entries(SLIPS)) {
  test(`slips in a ${kind} are mended`, async () => {
    for (const [slip, want] of Object.entries(slips)) {
      assert.equal(await isValid(`${kind}\n${slip}`), false, slip);
      assert.equal(repair(`${kind}\n${slip}`), `${kind}\n${want}`);
      assert.ok(await isValid(`${kind}\n${want}`), want);
    }
  });
}

test("the sound lines of a flowchart stay as they are", async () => {
  const sound = `---
title: Flow (v2)
---
%% a comment (kept)
flowchart TD
  A["a ] (b)"] --> B[(db)] & C([go]) & D[[sub]] & E((o)) & F(((oo))) & G{{h}} & H[/p/] & I[\\q/] & J>flag]
  A -- the end (x) --> B -. maybe .-> C == yes ==> D <--> E --o F --- G -.-> H
  A -->|"a | b"| K@{ shape: cyl, label: "x (y)" }
  L[the end -> https://example.com] --> front-end; M["\`**b** (c)\`"]
  subgraph one two
    direction LR
    N
  end
  style A fill:#f00,stroke:#333
  click A "https://example.com/(end)"`;
  assert.ok(await isValid(sound));
  assert.equal(repair(sound), sound);
});
