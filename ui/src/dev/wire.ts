// What `easel ext dev` adds to ../wire.ts. The Go side is internal/dev.

import type { Schema } from "../wire";

export interface DevState {
  /** The extension's tools. */
  tools: { name: string; description: string; parameters: Schema }[];
  /** What an agent would have been given, after every hook, oldest first. `at` is in milliseconds. */
  prompts: { at: number; text: string }[];
}

/** The result of "call_extension_tool". */
export interface ToolResult {
  textResultForLlm: string;
  resultType: string;
}
