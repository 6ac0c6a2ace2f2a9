// A server on the user's machine, shown through a proxy once the owner has allowed its port: internal/frames.

import "../document/document.css";
import "./preview.css";
import type { Signal } from "@preact/signals";
import { useSignal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { FRAME_ALLOW, FRAME_SANDBOX } from "../canvas-theme/host";
import type { PreviewNode } from "../components.gen";
import { AddressNote, useAddress } from "../frames/address";
import { Allow, Revoke } from "../frames/allow";
import { FrameTools } from "../frames/tools";
import { type FrameControls, useControls, useViewport } from "../frames/viewport";
import { FramePins } from "../html/pins";
import { useSession } from "../session/session";
import { useScope } from "../surface/scope";
import type { Preview as Served } from "../wire";
import type { RouteReport } from "./messages";

const CHECK_MS = 1500;

export function Preview({ node }: { node: PreviewNode }) {
  const { grants, ended, transport } = useSession();
  const url = new URL(node.url);
  const port = Number(url.port || (url.protocol === "https:" ? 443 : 80));
  const start = node.url.slice(node.url.indexOf("/", "https://".length));
  const over = transport.saved || ended.value;
  if (!over && grants.value.ports?.includes(port))
    return <Live key={node.url} node={node} host={url.host} port={port} start={start} />;
  return (
    <div class="panel document preview">
      <Bar host={url.host} route={start} />
      {over ? (
        <State title="This was a live preview">
          <p>It showed a server on the author's machine, of which no copy is kept.</p>
        </State>
      ) : (
        <State title={`Show the server on port ${port}?`}>
          <p>
            Nothing has connected to it. If you allow it, its pages run here, and the agent can see and use
            them for the rest of this session.
          </p>
          <Allow request={{ type: "allow_port", port, allow: true }} />
        </State>
      )}
    </div>
  );
}

function Bar({ host, route, children }: { host: string; route: string; children?: ComponentChildren }) {
  return (
    <div class="document-header">
      <span class="preview-address" dir="ltr" title={host + route}>
        <span>{host}</span>
        {route}
      </span>
      {children}
    </div>
  );
}

function State({ title, children }: { title: string; children: ComponentChildren }) {
  return (
    <div class="preview-state" role="status">
      <strong>{title}</strong>
      {children}
    </div>
  );
}

interface Status {
  served?: Served;
  error?: string;
  /** Whether the server has answered at all, and so there is a page to go on showing. */
  seen?: boolean;
}

/** Keeps asking whether the server is up, while the page is in view. */
function useStatus(): Status {
  const { ask, transport } = useSession();
  const scope = useScope();
  const [status, setStatus] = useState<Status>({});
  const online = transport.status.value === "online";
  useLayoutEffect(() => {
    if (!online) return;
    let wanted = true;
    const check = () =>
      ask({ type: "preview", surface: scope.id, key: scope.key }).then(
        (served) => wanted && setStatus(({ seen }) => ({ served, seen: seen || served.up })),
        ({ message }: Error) => wanted && setStatus((last) => ({ ...last, error: message })),
      );
    scope.holdPaint(check());
    const timer = setInterval(() => document.hidden || check(), CHECK_MS);
    return () => {
      wanted = false;
      clearInterval(timer);
    };
  }, [online]);
  return status;
}

function Live({ node, host, port, start }: { node: PreviewNode; host: string; port: number; start: string }) {
  const { served, seen, error } = useStatus();
  const controls = useControls(node.width);
  const route = useSignal(start);
  const [reloads, setReloads] = useState(0);
  const down = `Nothing answers at ${host}`;
  return (
    <div class="panel document preview">
      <Bar host={host} route={route.value}>
        <Revoke request={{ type: "allow_port", port, allow: false }} label={`Stop showing port ${port}`} />
        {seen && (
          <>
            <button type="button" class="button button-small" onClick={() => setReloads(reloads + 1)}>
              Reload
            </button>
            <FrameTools controls={controls} name={host} />
          </>
        )}
      </Bar>
      {served && seen ? (
        <>
          {!served.up && (
            <p class="document-failure" role="status">
              {down} now. Easel keeps trying.
            </p>
          )}
          <Site key={`${served.loads} ${reloads}`} name={served.name} {...{ node, host, route, controls }} />
        </>
      ) : (
        (served || error) && (
          <State title={error ? "This cannot be shown" : down}>
            <p>{error ?? "The preview appears as soon as the server is running."}</p>
          </State>
        )
      )}
    </div>
  );
}

interface SiteProps {
  node: PreviewNode;
  /** Of its origin under localhost. */
  name: string;
  host: string;
  /** Where the user is in the site, which outlasts the frame. */
  route: Signal<string>;
  controls: FrameControls;
}

function Site({ node, name, host, route, controls }: SiteProps) {
  const { ask, surfaces } = useSession();
  const { id: surface, key, holdPaint } = useScope();
  const askForPort = () => ask({ type: "preview_port", surface, key, origin: location.origin });
  const address = useAddress({ name, askForPort });
  const { origin } = address;
  const viewport = useViewport(controls.width.value, node.height);
  const frame = useRef<HTMLIFrameElement>(null);
  const [first] = useState(route.peek());
  const markLoaded = useRef<() => void>(null);
  useLayoutEffect(() => {
    holdPaint(
      new Promise<void>((done) => {
        markLoaded.current = done;
      }),
    );
    return () => markLoaded.current?.();
  }, []);
  useLayoutEffect(() => {
    const hear = ({ source, origin: from, data }: MessageEvent<RouteReport>) => {
      if (source !== frame.current?.contentWindow || from !== origin || data?.type !== "easel:route") return;
      if (typeof data.route === "string" && data.route.startsWith("/")) route.value = data.route;
    };
    addEventListener("message", hear);
    return () => removeEventListener("message", hear);
  }, [origin]);

  // A site has no version. An element that is missing counts as gone once the agent has drawn the surface again.
  const version = String(surfaces.value.get(surface)?.drawn);
  return (
    <div class="preview-stage">
      <AddressNote {...address} />
      <div {...viewport}>
        {origin && (
          <>
            <iframe
              ref={frame}
              title={`Preview of ${host}`}
              sandbox={FRAME_SANDBOX}
              allow={FRAME_ALLOW}
              referrerpolicy="origin"
              src={origin + first}
              style={{ height: `${node.height}px` }}
              onLoad={() => markLoaded.current?.()}
            />
            <FramePins spot={{ key }} name={host} placing={controls.placing} {...{ version, origin }} />
          </>
        )}
      </div>
    </div>
  );
}
