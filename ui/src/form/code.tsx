import { useContext, useLayoutEffect, useRef, useState } from "preact/hooks";
import { ScopeContext } from "../surface/scope";
import type { Editor } from "./codemirror.lib";
import { type ControlProps, Name } from "./control";

/** A text in an editor, which is fetched when the first is drawn. */
export function CodeField({ field, value, problem, wiring, help, onChange }: ControlProps) {
  const scope = useContext(ScopeContext);
  const host = useRef<HTMLDivElement>(null);
  const [editor, setEditor] = useState<Editor>();
  const change = useRef(onChange);
  change.current = onChange;
  const [text, original] = [String(value), String(field.default ?? "")];

  useLayoutEffect(() => {
    const made = import("./codemirror.lib").then(({ createEditor }) => {
      if (!host.current) return;
      const created = createEditor(host.current, (value) => change.current({ value }));
      setEditor(created);
      return created;
    });
    scope?.holdPaint(made);
    return () => void made.then((created) => created?.destroy());
  }, []);
  useLayoutEffect(() => editor?.configure(field, problem), [editor, field, problem]);
  useLayoutEffect(() => editor?.show(text), [editor, text]);

  return (
    <>
      <p class="field-line">
        {/* biome-ignore lint/a11y: no label reaches into a shadow root, so the editor is given its name as text */}
        <span class="field-label" dir="auto" onClick={() => host.current?.focus()}>
          <Name field={field} />
        </span>
        {field.language && <span class="field-help">{field.language}</span>}
        {original && text !== original && (
          <button
            type="button"
            class="button-link field-reset"
            onClick={() => {
              host.current?.focus();
              onChange({ value: original });
            }}
          >
            Reset
          </button>
        )}
      </p>
      <div ref={host} class="editor" data-control data-invalid={wiring["aria-invalid"] || undefined}>
        {!editor && <pre>{text}</pre>}
      </div>
      {help}
    </>
  );
}
