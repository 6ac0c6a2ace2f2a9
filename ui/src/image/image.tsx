import "./image.css";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { ImageNode } from "../components.gen";
import { useSession } from "../session/session";
import { named, useLoaded } from "../surface/loading";
import { useScope } from "../surface/scope";
import type { ImageFile } from "../wire";
import { Zoomable } from "../zoom/zoom";

/** The most of its height that a picture takes, unless its node says otherwise. */
const TALLEST = 720;

export function Image({ node }: { node: ImageNode }) {
  const { ask, transport } = useSession();
  const scope = useScope();
  const file = useRef<ImageFile>(null);
  const inline = node.src.startsWith("data:");
  const online = inline || transport.status.value === "online";

  // A file is asked for at every draw, since the agent may have written over it. An unchanged one is not sent.
  async function read(): Promise<string | undefined> {
    if (online) {
      const asked = { surface: scope.id, key: node.key, version: file.current?.version };
      file.current = (await ask({ type: "image", ...asked })) ?? file.current;
    }
    return file.current?.url;
  }
  const { value: image, error } = useLoaded(
    async () => decode(inline ? node.src : await read()),
    [inline ? node.src : node, online],
  );
  useLayoutEffect(() => {
    if (error && online) scope.problem(`${named(node)}: ${error.message}`);
  }, [error]);

  const name = node.alt ?? node.caption ?? (inline ? "image" : (node.src.split(/[\\/]/).at(-1) as string));
  return (
    <figure class="figure image">
      {image && (
        <Zoomable
          name={name}
          width={image.naturalWidth || 300}
          height={image.naturalHeight || 150}
          pins={{ spot: { key: node.key } }}
          maxHeight={node.height ?? TALLEST}
        >
          <img src={image.src} alt={name} draggable={false} />
        </Zoomable>
      )}
      {error && <p class="failure">This image cannot be shown. {error.message}</p>}
      {node.caption && (
        <figcaption class="text-caption" dir="auto">
          {node.caption}
        </figcaption>
      )}
    </figure>
  );
}

async function decode(url?: string): Promise<HTMLImageElement | undefined> {
  if (!url) return undefined;
  const image = document.createElement("img");
  await new Promise((resolve, reject) => {
    image.onload = resolve;
    image.onerror = () =>
      reject(new Error("Its data is damaged or cut off, or of a format that browsers do not read."));
    image.src = url;
  });
  return image;
}
