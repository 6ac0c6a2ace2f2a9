import { useRef, useState } from "preact/hooks";
import { Icon } from "../icon";
import { Uploaded } from "../upload/upload";
import { type ControlProps, Label } from "./control";

/** The files of an answer. The form around it takes those that are dropped or pasted. */
export function Files(props: ControlProps) {
  const { field, value, wiring, uploads, onChange } = props;
  const paths = value as string[];
  const unsaved = uploads?.of(field.name) ?? [];
  const input = useRef<HTMLInputElement>(null);
  const [over, setOver] = useState(false);
  const remove = (path: string) => {
    input.current?.focus();
    onChange({ value: paths.filter((other) => other !== path) });
  };

  return (
    <>
      <Label {...props} />
      <div class="drop" data-over={over || undefined}>
        <input
          {...wiring}
          ref={input}
          type="file"
          title=""
          multiple={field.max !== "1"}
          onDragEnter={() => setOver(true)}
          onDragLeave={() => setOver(false)}
          onDrop={() => setOver(false)}
          onChange={({ currentTarget }) => {
            uploads?.add(field.name, [...(currentTarget.files ?? [])]);
            currentTarget.value = "";
          }}
        />
        <Icon name="plus" />
        <span>
          {field.placeholder ?? (
            <>
              <b>{field.max === "1" ? "Choose a file" : "Choose files"}</b>, or drop or paste here
            </>
          )}
        </span>
      </div>
      <div class="attached" aria-live="polite">
        {paths.map((path) => (
          <Uploaded key={path} path={path} onRemove={() => remove(path)} />
        ))}
        {unsaved.map(({ name, failure, dismiss }) => (
          <span class="uploaded" data-failed={!!failure || undefined}>
            {!failure && <Icon name="clock" size={14} />}
            <bdi>{failure ? `${name} is not attached. ${failure}` : name}</bdi>
            <button type="button" class="button-icon" aria-label={`Remove ${name}`} onClick={dismiss}>
              <Icon name="close" size={14} />
            </button>
          </span>
        ))}
      </div>
      {props.help}
    </>
  );
}
