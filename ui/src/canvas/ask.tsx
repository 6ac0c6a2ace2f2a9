import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { once } from "../once";
import { useSession } from "../session/session";
import type { Query, ResultOf } from "../wire";

/** Sends one request at a time, and keeps the reason if it fails. */
export function useAsk() {
  const session = useSession();
  const running = useRef(false);
  const [state, setState] = useState<{ busy?: boolean; error?: string }>({});

  async function ask<R extends Query>(request: R, then?: (result: ResultOf<R>) => void): Promise<void> {
    if (running.current) return;
    running.current = true;
    setState({ busy: true });
    try {
      const result = await session.ask(request);
      then?.(result);
      setState({});
    } catch (error) {
      setState({ error: (error as Error).message });
    }
    running.current = false;
  }
  return { ...state, ask };
}

export type Asker = ReturnType<typeof useAsk>;

interface ButtonProps {
  asker: Asker;
  request: Query;
  /** Only the owner's link may make the request. */
  approves?: boolean;
  primary?: boolean;
  disabled?: boolean;
  /** Its name for a screen reader, where the text alone would not tell it from its neighbours. */
  label?: string;
  onDone?(): void;
  children: ComponentChildren;
}

/** A button that makes a request. It keeps the focus while it waits, which a disabled one would lose. */
export function AskButton({
  asker,
  request,
  approves,
  primary,
  disabled,
  label,
  onDone,
  children,
}: ButtonProps) {
  const { owner } = useSession();
  return (
    <button
      type="button"
      class={primary ? "button button-small button-primary" : "button button-small"}
      aria-label={label}
      aria-disabled={asker.busy}
      disabled={disabled || (approves && !owner.value)}
      {...once(() => asker.ask(request, onDone))}
    >
      {children}
    </button>
  );
}

/** Says why a request failed, and scrolls to where that can be read. */
export function Failure({ text }: { text?: string }) {
  const line = useRef<HTMLParagraphElement>(null);
  useLayoutEffect(() => line.current?.scrollIntoView({ block: "nearest" }), [text]);
  return text ? (
    <p ref={line} class="notice notice-error" role="alert">
      {text}
    </p>
  ) : null;
}

/** Says how to get a link that can approve, if this page has none. */
export function ViewerHint() {
  return useSession().owner.value ? null : (
    <p class="notice notice-warning">
      This page has the agent's link, which cannot approve, start or stop extensions. Run{" "}
      <code>easel open</code> in the project for one that can.
    </p>
  );
}
