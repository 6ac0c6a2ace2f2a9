import "./form.css";
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type { Field, FormNode } from "../components.gen";
import { once } from "../once";
import type { Entered } from "../session/drafts";
import { useSession } from "../session/session";
import { Text } from "../surface/leaves";
import type { FormValues } from "../wire";
import { controlOf, FieldView } from "./field";
import { useFormEvents } from "./keys";
import { forgetStep, rememberedStep, rememberStep, type Step, StepList, stepsOf } from "./steps";
import { type DraftStore, ownStore } from "./store";
import { Uploads } from "./uploads";
import { basisOf, enteredIn, problemWith, questionOf, sentFor, shownFields } from "./values";

interface Props {
  node: FormNode;
  /** Resolves to whether the server took the answers. */
  onSubmit(values: FormValues): Promise<boolean>;
  /** Under this id the drafts outlast the page. */
  draftId?: string;
  /** It takes the focus when it appears. */
  autoFocus?: boolean;
  /** More buttons, beside the one that sends. */
  actions?: ComponentChildren;
  /** A surface brings its own drafts, its previews ready drawn, and a mark for the button that sends. */
  store?: DraftStore;
  previews?: readonly ComponentChildren[];
  mark?: ComponentChildren;
}

const SEND_KEYS = /Mac|iP/.test(navigator.platform) ? "⌘ ↵" : "Ctrl ↵";

/** The fields of a form. Problems show once the user has tried to go on, and from then on follow their typing. */
export function Ask(props: Props) {
  const { node, onSubmit, draftId, autoFocus, actions, mark } = props;
  const { transport } = useSession();
  const form = useRef<HTMLFormElement>(null);
  const store = useMemo(() => props.store ?? ownStore(draftId), [props.store, draftId]);
  const previews =
    props.previews ?? node.children?.map((text) => text.type === "text" && <Text node={text} />);

  const read = (field: Field) => enteredIn(field, store.get(field), node);
  const write = (field: Field, entered: Entered) =>
    store.set(field, { ...entered, basis: basisOf(field, node) });
  const check = (field: Field) =>
    uploads.of(field.name).some(({ failure }) => !failure)
      ? "Wait until the files are attached, or remove them."
      : problemWith(field, read(field), !!controlOf(form.current, field.name)?.validity?.badInput);

  const shown = shownFields(node.fields, read);
  const all = stepsOf(node.fields, shown);
  const steps = all.filter(({ fields }) => fields.length > 0);
  const [place, setPlace] = useState<{ step?: string; focus?: string; failed?: boolean }>(() => {
    const step = rememberedStep(store, node);
    const { fields } = steps.find(({ id }) => id === step) ?? { fields: shown };
    return { step, focus: autoFocus ? fields[0]?.name : undefined };
  });
  const reached = all.findIndex(({ id }) => id === place.step);
  const at = Math.max(
    0,
    steps.findLastIndex((step) => all.indexOf(step) <= reached),
  );
  const [previous, next] = [steps[at - 1], steps[at + 1]];
  const stepOf = (field: Field) => steps.find(({ fields }) => fields.includes(field))?.id;
  const goTo = ({ id, fields }: Step) => {
    rememberStep(store, node, id);
    setPlace({ step: id, focus: fields[0]?.name });
  };

  useLayoutEffect(() => {
    // A control whose code has yet to load leaves the focus to the form.
    if (place.focus !== undefined) (controlOf(form.current, place.focus) ?? form.current)?.focus();
  }, [place]);

  // A choice whose question has changed is reset for good, and the user goes back to make it again.
  const bases = useRef<Map<string, string | undefined>>(undefined);
  useLayoutEffect(() => {
    const before = bases.current;
    const now = new Map(node.fields.map((field) => [field.name, basisOf(field, node)]));
    bases.current = now;
    for (const field of node.fields) {
      const draft = store.get(field);
      if (draft?.basis === undefined || draft.basis === now.get(field.name)) continue;
      // What was typed under Other and never sent is still a draft.
      const unsent = draft.other?.text && draft.answered === undefined;
      store.set(field, { ...read(field), answered: unsent ? undefined : questionOf(field, node) });
    }
    const passed = steps.slice(0, at).flatMap(({ fields }) => fields);
    const changed = before && passed.find(({ name }) => before.get(name) !== now.get(name));
    if (changed) setPlace({ step: stepOf(changed) });
  }, [node]);

  const proceed = async () => {
    const invalid = (next ? steps[at]?.fields : shown)?.find(check);
    if (invalid) return setPlace({ step: stepOf(invalid), focus: invalid.name, failed: true });
    if (next) return goTo(next);
    setPlace({ step: place.step });

    const values = Object.fromEntries(shown.map((field) => [field.name, sentFor(field, read(field))]));
    const submitted = node.fields.map((field) => ({ field, draft: store.get(field) }));
    if (!(await onSubmit(values))) return;
    forgetStep(store);
    for (const { field, draft } of submitted) {
      // What the user has typed since is a new draft.
      if (draft && draft === store.get(field))
        store.set(field, { ...read(field), basis: draft.basis, answered: questionOf(field, node) });
    }
  };

  const onSaved = (name: string, path: string, alone: boolean) => {
    const field = node.fields.find((each) => each.name === name && each.type === "file");
    if (field)
      write(field, {
        value: alone && field.max === "1" ? [path] : [...(read(field).value as string[]), path],
      });
  };
  const handlers = {
    proceed,
    onSaved,
    attach: (field: string, files: File[]) => void uploads.add(field, files),
  };
  const latest = useRef(handlers);
  latest.current = handlers;
  const [uploads] = useState<Uploads>(
    () => new Uploads(transport, (...saved) => latest.current.onSaved(...saved)),
  );
  useFormEvents(form, latest);

  const submit = (event: Event) => {
    event.preventDefault();
    proceed();
  };

  return (
    <form ref={form} class="ask" tabIndex={-1} noValidate autocomplete="off" onSubmit={submit}>
      {steps.some(({ title }) => title) && <StepList steps={steps} at={at} />}
      {steps.map(({ id, fields }, i) => (
        <div key={id} class="step" hidden={i !== at}>
          {fields.map((field) => (
            <FieldView
              key={field.name}
              field={field}
              {...read(field)}
              problem={place.failed && i === at ? check(field) : undefined}
              previews={previews}
              uploads={uploads}
              onChange={(entered) => write(field, entered)}
            />
          ))}
        </div>
      ))}
      <div class="ask-actions">
        {previous && (
          <button type="button" class="button" {...once(() => goTo(previous))}>
            Back
          </button>
        )}
        <button
          type="submit"
          class="button button-primary"
          aria-keyshortcuts="Control+Enter Meta+Enter"
          {...once()}
        >
          {!next && mark}
          {next ? "Next" : node.submit_label}
        </button>
        {actions}
        <span class="key" data-key={SEND_KEYS} aria-hidden="true" />
      </div>
    </form>
  );
}
