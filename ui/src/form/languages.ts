// The languages that the editor colours. They are part of its library.

import { StreamLanguage, type StreamParser } from "@codemirror/language";
import { c, cpp, csharp, java, kotlin } from "@codemirror/legacy-modes/mode/clike";
import { css } from "@codemirror/legacy-modes/mode/css";
import { diff } from "@codemirror/legacy-modes/mode/diff";
import { dockerFile } from "@codemirror/legacy-modes/mode/dockerfile";
import { go } from "@codemirror/legacy-modes/mode/go";
import { javascript, json, typescript } from "@codemirror/legacy-modes/mode/javascript";
import { properties } from "@codemirror/legacy-modes/mode/properties";
import { python } from "@codemirror/legacy-modes/mode/python";
import { ruby } from "@codemirror/legacy-modes/mode/ruby";
import { rust } from "@codemirror/legacy-modes/mode/rust";
import { shell } from "@codemirror/legacy-modes/mode/shell";
import { pgSQL } from "@codemirror/legacy-modes/mode/sql";
import { swift } from "@codemirror/legacy-modes/mode/swift";
import { toml } from "@codemirror/legacy-modes/mode/toml";
import { html, xml } from "@codemirror/legacy-modes/mode/xml";
import { yaml } from "@codemirror/legacy-modes/mode/yaml";
import type { Extension } from "@codemirror/state";

const PARSERS: Record<string, StreamParser<unknown>> = {
  "c h": c,
  "cpp c++ cc": cpp,
  "csharp c# cs": csharp,
  "css scss less": css,
  "diff patch": diff,
  "dockerfile docker": dockerFile,
  "go golang": go,
  "html vue svelte": html,
  "ini properties env dotenv": properties,
  java,
  "javascript js jsx mjs": javascript,
  "json jsonc jsonl": json,
  "kotlin kt": kotlin,
  "python py": python,
  "ruby rb": ruby,
  "rust rs": rust,
  "shell sh bash zsh": shell,
  "sql postgres postgresql mysql sqlite": pgSQL,
  swift,
  toml,
  "typescript ts tsx": typescript,
  "xml svg": xml,
  "yaml yml": yaml,
};

const languages = new Map<string, Extension>();
for (const [names, parser] of Object.entries(PARSERS)) {
  const language = StreamLanguage.define(parser);
  for (const name of names.split(" ")) languages.set(name, language);
}

/** One that is not known leaves the text plain. */
export function languageNamed(name = ""): Extension {
  return languages.get(name.toLowerCase()) ?? [];
}
