import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { FRAME_ALLOW, FRAME_SANDBOX, frameUrl, postTheme } from "../canvas-theme/host";
import { AddressNote, useAddress } from "../frames/address";
import { once } from "../once";
import { useSession } from "../session/session";
import { colorMode } from "../theme/theme";
import type { CanvasAction, CanvasInstance, Query } from "../wire";
import { Failure, useAsk } from "./ask";
import { InputForm } from "./input-form";
import { reopening, StaleView } from "./stale";

interface Props {
  instance: CanvasInstance;
}

/** The content of a canvas instance's tab. */
export function InstanceView({ instance }: Props) {
  if (instance.state === "stale") return <StaleView instance={instance} />;
  if (instance.url) return <Located key={instance.loads} instance={instance} />;
  return <Actions instance={instance} />;
}

/** The status and the buttons at the end of the tab strip. */
export function InstanceTools({ instance }: Props) {
  const { ask, refusal, transport } = useSession();
  const reload = () =>
    ask(reopening(instance)).catch(({ message }) => {
      refusal.value = { summary: `Reload ${instance.title}`, reason: message };
    });
  if (!instance.url) return null;
  return (
    <>
      <span class="instance-status" title={instance.status}>
        {instance.status}
      </span>
      <button type="button" class="tab-tool" {...once(reload)}>
        Reload
      </button>
      <a
        class="tab-tool"
        href={transport.link?.({ canvas: instance.instanceId })}
        target="_blank"
        rel="noopener"
      >
        Pop out
      </a>
    </>
  );
}

function Located({ instance: { instanceId, name = "", keepsPort, url, title } }: Props) {
  const { ask } = useSession();
  const askForPort = () => ask({ type: "canvas_port", instanceId, origin: location.origin });
  const address = useAddress({ name, keepsPort, askForPort });
  return (
    <div class="instance">
      <AddressNote {...address} />
      {address.origin && <Frame url={address.origin + url} title={title} />}
    </div>
  );
}

function Frame({ url, title }: { url: string; title: string }) {
  const frame = useRef<HTMLIFrameElement>(null);
  const src = useMemo(() => frameUrl(url, colorMode.peek()), [url]);
  const tell = () => {
    if (frame.current) postTheme(frame.current, colorMode.peek());
  };
  useLayoutEffect(tell, [colorMode.value]);
  return (
    <iframe
      ref={frame}
      class="instance-frame"
      title={title}
      sandbox={FRAME_SANDBOX}
      allow={FRAME_ALLOW}
      referrerpolicy="origin"
      src={src}
      onLoad={tell}
    />
  );
}

/** Stands in for a canvas that has no page. */
function Actions({ instance }: Props) {
  const canvas = useSession().extensions.catalog.value.find(
    ({ extensionId, canvasId }) => extensionId === instance.extensionId && canvasId === instance.canvasId,
  );
  return (
    <div class="instance-actions">
      <header>
        <h2>{instance.title}</h2>
        {instance.status && <span class="status-chip">{instance.status}</span>}
        <p class="quiet">{canvas?.description}</p>
      </header>
      {canvas?.actions.map((action) => (
        <Action key={action.name} instanceId={instance.instanceId} action={action} />
      ))}
      {canvas?.actions.length === 0 && <p class="quiet">This canvas has neither a page nor actions.</p>}
    </div>
  );
}

function Action({ instanceId, action }: { instanceId: string; action: CanvasAction }) {
  const { ask, busy, error } = useAsk();
  const [result, setResult] = useState<string>();
  const run = (input: unknown) => {
    const request: Query = { type: "invoke_action", instanceId, actionName: action.name, input };
    setResult(undefined);
    ask(request, (value) =>
      setResult(typeof value === "string" ? value : value == null ? "Done." : JSON.stringify(value, null, 2)),
    );
  };
  return (
    <section class="panel" aria-label={action.name}>
      <div>
        <h3>
          <code>{action.name}</code>
        </h3>
        <p class="quiet">{action.description}</p>
      </div>
      <InputForm schema={action.inputSchema} verb="Run" busy={busy} onSubmit={run} />
      <Failure text={error} />
      {result !== undefined && (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
        <output class="listing" tabIndex={0}>
          {result}
        </output>
      )}
    </section>
  );
}
