import type { ComponentChildren } from "preact";
import { useContext, useErrorBoundary, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type { Component } from "../components.gen";
import { type Scope, ScopeContext, SurfaceContext, type SurfaceScope } from "./scope";

/** The server keeps no more than this many for a whole surface. */
const MAX_PROBLEMS = 8;

/** Gives one component its scope. If it throws, the agent is told, and the next draw tries again. */
export function Boundary({ node, children }: { node: Component; children: ComponentChildren }) {
  const scope = useScopeOf(node);
  const failed = useRef<Component>(null);
  const [error] = useErrorBoundary((cause) => {
    failed.current = node;
    scope.problem(`The ${node.type} component${node.id ? ` "${node.id}"` : ""} could not be drawn: ${cause}`);
  });
  if (failed.current !== node) return <ScopeContext.Provider value={scope}>{children}</ScopeContext.Provider>;
  return (
    <p class="failure">
      This {node.type} could not be drawn, and the agent has been told. <code>{String(error)}</code>
    </p>
  );
}

/** The surface's scope, with problems and holds that last no longer than the component. */
function useScopeOf(node: Component): Scope {
  const surface = useContext(SurfaceContext) as SurfaceScope;
  const [own] = useState(() => ({
    node,
    gone: false,
    problems: new Set<string>(),
    holds: new Set<() => void>(),
  }));
  const { problems, holds } = own;
  if (problems.size > 0 && own.node !== node && JSON.stringify(own.node) !== JSON.stringify(node))
    problems.clear();
  own.node = node;

  useLayoutEffect(() => {
    surface.problems.add(problems);
    return () => {
      own.gone = true;
      surface.problems.delete(problems);
      for (const release of holds) release();
    };
  }, []);

  return useMemo(
    () => ({
      ...surface,
      key: node.key,
      problem(text) {
        if (own.gone) return;
        if (problems.size < MAX_PROBLEMS) problems.add(text);
        surface.problem(text);
      },
      holdPaint(loaded) {
        if (own.gone) return;
        problems.clear();
        surface.holdPaint(
          new Promise<void>((release) => {
            holds.add(release);
            Promise.allSettled([loaded]).then(() => {
              holds.delete(release);
              release();
            });
          }),
        );
      },
    }),
    [surface],
  );
}
