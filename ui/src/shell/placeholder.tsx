import type { ComponentChildren } from "preact";
import { Icon } from "../icon";

interface Props {
  title: string;
  /** Appears after a moment, for a state that usually passes at once. */
  late?: boolean;
  /** What to do next. */
  children: ComponentChildren;
}

/** Fills an area that has nothing to show. */
export function Placeholder({ title, late, children }: Props) {
  return (
    <div class={late ? "placeholder placeholder-late" : "placeholder"}>
      <Icon name="easel" size={36} />
      <h2>{title}</h2>
      <p>{children}</p>
    </div>
  );
}

export function EmptyCanvas() {
  return (
    <Placeholder title="Nothing on the canvas yet">
      Ask your agent to show a table, a form or a chart, or open an extension's canvas with +.
    </Placeholder>
  );
}
