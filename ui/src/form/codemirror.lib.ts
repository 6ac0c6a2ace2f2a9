// The editor of a code field. It lives in a shadow root, where its styles are adopted sheets that the page's policy allows.

import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { bracketMatching, HighlightStyle, indentUnit, syntaxHighlighting } from "@codemirror/language";
import { Compartment, EditorState, Transaction } from "@codemirror/state";
import { EditorView, keymap, lineNumbers, placeholder } from "@codemirror/view";
import { tags } from "@lezer/highlight";
import type { Field } from "../components.gen";
import { languageNamed } from "./languages";

export interface Editor {
  configure(field: Field, problem?: string): void;
  /** Replaces the text, unless it is that already. */
  show(text: string): void;
  destroy(): void;
}

/** The colours of code.css. */
const colors = HighlightStyle.define([
  { tag: [tags.comment, tags.meta], color: "var(--text-color-muted)" },
  { tag: tags.keyword, color: "var(--true-color-purple)" },
  { tag: [tags.string, tags.regexp, tags.inserted], color: "var(--true-color-green)" },
  { tag: [tags.number, tags.atom, tags.bool, tags.null, tags.typeName], color: "var(--true-color-orange)" },
  {
    tag: [
      tags.definition(tags.variableName),
      tags.propertyName,
      tags.tagName,
      tags.attributeName,
      tags.heading,
    ],
    color: "var(--true-color-blue)",
  },
  { tag: tags.deleted, color: "var(--true-color-red)" },
]);

const theme = EditorView.theme({
  "&": { maxHeight: "60dvh", fontSize: "12.5px" },
  "&.cm-focused": { outline: "none" },
  ".cm-scroller": { fontFamily: "var(--font-mono)", lineHeight: "19px" },
  ".cm-content": { minHeight: "76px", padding: "9px 0", caretColor: "var(--text-color-default)" },
  ".cm-line": { padding: "0 10px 0 6px" },
  ".cm-gutters": { border: "0", background: "none", color: "var(--text-color-muted)" },
  ".cm-lineNumbers .cm-gutterElement": { minWidth: "30px", padding: "0 6px" },
  ".cm-placeholder": { color: "var(--text-color-muted)" },
  "&.cm-focused .cm-matchingBracket": { background: "var(--easel-accent-muted)" },
});

/** Tab is left to move the focus, and Ctrl-Enter to send the form. */
const keys = keymap.of([...defaultKeymap.filter(({ key }) => key !== "Mod-Enter"), ...historyKeymap]);

/** Puts an editor in the place of the host's children. `onChange` hears of the user's edits. */
export function createEditor(host: HTMLElement, onChange: (text: string) => void): Editor {
  const root = host.attachShadow({ mode: "open", delegatesFocus: true });
  const [settings, indentation] = [new Compartment(), new Compartment()];
  let shown: string | undefined;
  let lineEnd = "\n";
  const report = EditorView.updateListener.of(({ state, docChanged, transactions }) => {
    if (!docChanged || transactions.some((each) => each.annotation(Transaction.remote))) return;
    shown = state.doc.sliceString(0, state.doc.length, lineEnd);
    onChange(shown);
  });
  const view = new EditorView({
    root,
    parent: root,
    extensions: [
      [keys, history(), lineNumbers(), bracketMatching(), EditorView.lineWrapping, EditorState.tabSize.of(4)],
      [theme, syntaxHighlighting(colors), settings.of([]), indentation.of([]), report],
    ],
  });
  // The host hands the focus to the first element that takes any, which is the one that scrolls.
  view.scrollDOM.addEventListener("focus", () => view.focus());

  return {
    configure(field, problem) {
      const attributes = EditorView.contentAttributes.of({
        tabindex: "0",
        "aria-label": field.label,
        "aria-required": String(!!field.required),
        "aria-invalid": String(!!problem),
        "aria-description": [problem, field.help].filter(Boolean).join(" "),
      });
      const hint = field.placeholder ? placeholder(field.placeholder) : [];
      view.dispatch({ effects: settings.reconfigure([attributes, hint, languageNamed(field.language)]) });
    },
    show(text) {
      if (text === shown) return;
      view.dispatch({
        changes: { from: 0, to: view.state.doc.length, insert: text },
        selection: { anchor: 0 },
        effects: indentation.reconfigure(indentUnit.of(/^\t/m.test(text) ? "\t" : "  ")),
        annotations: [Transaction.remote.of(true), Transaction.addToHistory.of(shown !== undefined)],
      });
      [shown, lineEnd] = [text, /\r?\n/.exec(text)?.[0] ?? lineEnd];
    },
    destroy: () => view.destroy(),
  };
}
