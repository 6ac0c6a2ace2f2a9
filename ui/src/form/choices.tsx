import "./choices.css";
import type { ComponentChildren, RefObject } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Option } from "../components.gen";
import { type ControlProps, Label, Legend } from "./control";

/** Up to this many previews stand side by side, if each can have this many pixels. */
const GALLERY = { most: 4, width: 200 };
/** From this width on, the one preview of a list is beside it and not beneath. */
const BESIDE = 640;
/** What a click in a preview is for, if not to choose its option. */
const INTERACTIVE = "a, button, input, select, summary, [role=application], [role=grid]";

/** Radio buttons, or a checkbox for each option of a multiselect. */
export function Choices(props: ControlProps) {
  const { field, value, other, wiring, previews, onChange } = props;
  const { options = [] } = field;
  const single = field.type !== "multiselect";
  const chosen = single && other?.chosen ? [] : [value].flat().map(String);
  const unchosen = other && { ...other, chosen: false };
  const choose = (option: string, on: boolean) => {
    if (single) onChange({ value: option, other: unchosen });
    else onChange({ value: on ? [...chosen, option] : chosen.filter((each) => each !== option), other });
  };

  const list = useRef<HTMLDivElement>(null);
  const layout = useLayout(list, options);
  const [pointed, point] = useState<string>();
  const [focused, focus] = useState<string>();
  const shown =
    [pointed, focused, ...chosen].map((wanted) => options.find((o) => o.value === wanted)).find(Boolean) ??
    options.find(hasPreview);
  const inputProps = (i: number) => ({
    ...(single ? { type: "radio" as const } : { type: "checkbox" as const }),
    name: wiring.id,
    "aria-keyshortcuts": i < 9 ? String(i + 1) : undefined,
    "aria-labelledby": `${wiring.id}-${i}`,
  });

  return (
    <fieldset {...wiring} {...(single && { role: "radiogroup", "aria-required": field.required })}>
      <Legend {...props} />
      <div
        ref={list}
        class="options"
        data-layout={layout}
        style={{ "--count": options.length, "--rows": options.length + Number(!!field.other) }}
        onPointerLeave={() => point(undefined)}
      >
        {options.map((option, i) => (
          <div key={option.value} class="option" data-shown={option === shown || undefined}>
            <label class="option-card" onPointerMove={() => point(option.value)}>
              <input
                {...inputProps(i)}
                aria-describedby={option.description && `${wiring.id}-${i}-about`}
                checked={chosen.includes(option.value)}
                onFocus={() => {
                  focus(option.value);
                  point(undefined);
                }}
                onChange={(event) => choose(option.value, event.currentTarget.checked)}
              />
              <Wording id={`${wiring.id}-${i}`} option={option} />
              <NumberKey index={i} />
            </label>
            {layout && (
              <Preview
                option={option}
                onPick={() => choose(option.value, single || !chosen.includes(option.value))}
              >
                {previews?.[option.preview ?? -1]}
              </Preview>
            )}
          </div>
        ))}
        {field.other && (
          <div class="option-card option-other">
            <label>
              <input
                {...inputProps(options.length)}
                data-other
                checked={!!other?.chosen}
                onChange={(event) => setOther(props, { chosen: event.currentTarget.checked })}
                onClick={({ detail, currentTarget }) => {
                  // The arrow keys click too, and must be able to pass it.
                  if (detail > 0 && currentTarget.checked) focusOther(currentTarget);
                }}
              />
              <span id={`${wiring.id}-${options.length}`}>Other</span>
            </label>
            <OtherText {...props} />
            <NumberKey index={options.length} />
          </div>
        )}
      </div>
      {single && !field.required && (
        <button
          type="button"
          class="button-link field-clear"
          hidden={value === "" && !other?.chosen}
          onClick={({ currentTarget }) => {
            currentTarget.parentElement?.querySelector("input")?.focus();
            choose("", true);
          }}
        >
          Clear
        </button>
      )}
    </fieldset>
  );
}

/** Moves the focus from the option Other to its text. */
export function focusOther(option: Element): void {
  option.closest(".option-other")?.querySelector<HTMLElement>(".other-text")?.focus();
}

export function hasPreview(option: Option): boolean {
  return option.preview !== undefined;
}

/** An option's label and description. */
export function Wording({ id, option }: { id: string; option: Option }) {
  return (
    <span class="option-words" dir="auto">
      <span id={id}>{option.label}</span>
      {option.description && <small id={`${id}-about`}>{option.description}</small>}
    </span>
  );
}

function NumberKey({ index }: { index: number }) {
  return index < 9 ? <span class="key option-key" data-key={index + 1} aria-hidden="true" /> : null;
}

interface PreviewProps {
  option: Option;
  onPick?(): void;
  children: ComponentChildren;
}

export function Preview({ option, onPick, children }: PreviewProps) {
  const pick = ({ target }: MouseEvent) => {
    if (!(target as Element).closest(INTERACTIVE) && getSelection()?.isCollapsed !== false) onPick?.();
  };
  return (
    // biome-ignore lint/a11y: a click here only widens that on the option's input, which has the keys
    <div class="option-preview" data-of={option.label} onClick={pick}>
      {hasPreview(option) ? children : <p class="field-help">No preview</p>}
    </div>
  );
}

/** Where the previews of some options go, if they have any. */
function useLayout(list: RefObject<HTMLElement | null>, options: Option[]) {
  const [width, setWidth] = useState(0);
  const previewed = options.some(hasPreview);
  useLayoutEffect(() => {
    const element = list.current;
    if (!previewed || !element) return;
    const measure = () => setWidth(element.clientWidth);
    measure();
    const observer = new ResizeObserver(measure);
    observer.observe(element);
    return () => observer.disconnect();
  }, [previewed]);
  if (!previewed) return undefined;
  if (options.length <= GALLERY.most && width >= options.length * GALLERY.width) return "gallery";
  return width >= BESIDE ? "beside" : "beneath";
}

function setOther(
  { value, other, onChange }: ControlProps,
  change: { chosen: boolean; text?: string },
): void {
  onChange({ value, other: { text: other?.text ?? "", ...change } });
}

/** The answer under Other. Typing one chooses it. */
function OtherText(props: ControlProps) {
  const { field, other, wiring } = props;
  return (
    <input
      type="text"
      class="input other-text"
      dir="auto"
      aria-label="Your answer"
      aria-invalid={wiring["aria-invalid"] && !!other?.chosen}
      data-chosen={other?.chosen || undefined}
      placeholder={field.type === "select" ? "Your answer" : (field.placeholder ?? "Your answer")}
      value={other?.text ?? ""}
      onInput={({ currentTarget }) => setOther(props, { chosen: true, text: currentTarget.value })}
    />
  );
}

/** A menu, unless its options have more to show than one can. */
export function Select(props: ControlProps) {
  const { field, value, other, wiring, help, onChange } = props;
  const { options = [], placeholder } = field;
  if (options.some((option) => option.description || hasPreview(option))) return <Choices {...props} />;
  const pick = ({ selectedOptions: [picked], value }: HTMLSelectElement) => {
    if (picked?.hasAttribute("data-other")) setOther(props, { chosen: true });
    else onChange({ value, other: other && { ...other, chosen: false } });
  };
  const isPicked = (option: string) => !other?.chosen && option === value;
  return (
    <>
      <Label {...props} />
      <select
        {...wiring}
        class="input"
        required={field.required}
        onInput={(event) => pick(event.currentTarget)}
      >
        {!options.some((option) => option.value === "") && (
          <option value="" selected={isPicked("")}>
            {placeholder || "Choose…"}
          </option>
        )}
        {options.map((option) => (
          <option key={option.value} value={option.value} selected={isPicked(option.value)}>
            {option.label}
          </option>
        ))}
        {field.other && (
          <option data-other selected={!!other?.chosen}>
            Other
          </option>
        )}
      </select>
      {other?.chosen && <OtherText {...props} />}
      {help}
    </>
  );
}
