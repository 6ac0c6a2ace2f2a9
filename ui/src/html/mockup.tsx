// An html component's file. The server puts the files that it names into it: internal/mockup.

import { useLayoutEffect, useRef } from "preact/hooks";
import type { HtmlNode } from "../components.gen";
import { useFollowed } from "../data/followed";
import { Header } from "../document/header";
import { FrameTools } from "../frames/tools";
import { useControls } from "../frames/viewport";
import { useTarget } from "../review/hooks";
import { useSession } from "../session/session";
import { named } from "../surface/loading";
import { useScope } from "../surface/scope";
import type { Mockup } from "../wire";
import { Sandbox } from "./html";

export function HtmlFile({ node }: { node: HtmlNode }) {
  const { ask } = useSession();
  const scope = useScope();
  const element = useRef<HTMLDivElement>(null);
  const followed = useFollowed<Mockup | undefined>(
    node,
    element,
    async (last) =>
      (await ask({ type: "mockup", surface: scope.id, key: node.key, version: last?.version })) ?? last,
  );
  const { value: file, error } = followed;
  // After each reading, since that clears the component's problems.
  useLayoutEffect(() => {
    if (error) scope.problem(`${named(node)}: ${error.message}`);
  });

  useTarget({ shown: file && { version: file.version } });
  const controls = useControls(node.width);

  const incomplete = file?.problems && "Files are missing";
  return (
    <div ref={element} class="panel document">
      <Header name={file?.name ?? node.source ?? ""} detail={incomplete} file={followed}>
        {file && <FrameTools controls={controls} name={file.name} />}
      </Header>
      {/* A copy for each reading, at which the frame tells its problems again. */}
      {file && <Sandbox node={node} content={{ ...file }} controls={controls} />}
    </div>
  );
}
