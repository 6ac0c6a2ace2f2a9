import { createContext } from "preact";
import { useContext } from "preact/hooks";
import type { ActInput } from "../wire";

/** What a component may ask of the surface that it is drawn in. */
export interface Scope {
  /** The surface's id. */
  id: string;
  /** The component's key. */
  key: string;
  /** The surface's title, for accessible names. */
  title: string;
  /** Sends a control's action. Resolves to whether the server took it; a refusal is shown to the user. */
  act(control: { key: string; sig: string; label?: string }, input?: ActInput): Promise<boolean>;
  /** Tells the agent about a fault in what it drew, again with each revision until the component changes or loads anew. */
  problem(text: string): void;
  /** Says that the component loads anew. "painted" waits until `loaded` succeeds or fails, or the component is gone. */
  holdPaint(loaded: Promise<unknown>): void;
  /** State that outlives a node's mount and lasts as long as the surface: made once for each key. */
  keep<T>(key: string, create: () => T): T;
}

/** What the scopes of a surface's components share. */
export interface SurfaceScope extends Omit<Scope, "key"> {
  /** Each component's present problems. */
  problems: Set<ReadonlySet<string>>;
}

export const SurfaceContext = createContext<SurfaceScope | null>(null);
export const ScopeContext = createContext<Scope | null>(null);

/** For what belongs to the surface as a whole, and may be drawn outside any component. */
export function useSurfaceId(): string {
  const surface = useContext(SurfaceContext);
  if (!surface) throw new Error("drawn outside a surface");
  return surface.id;
}

export function useScope(): Scope {
  const scope = useContext(ScopeContext);
  if (!scope) throw new Error("component drawn outside a surface");
  return scope;
}
