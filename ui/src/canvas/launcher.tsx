import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { Icon } from "../icon";
import { ManageButton } from "../rights/button";
import { useSession } from "../session/session";
import type { CanvasInfo, ExtensionInfo } from "../wire";
import { AskButton, Failure, useAsk, ViewerHint } from "./ask";
import { accessInWords, Questions } from "./consent";
import { LogButton, SwitchButton } from "./controls";
import { InputForm } from "./input-form";
import { Log } from "./log";
import { needsInput, takesInput } from "./schema";
import { isTroubled } from "./state";

/** The dialog behind "+". It opens canvases without the agent, and manages the extensions. */
export function Launcher() {
  const { extensions } = useSession();
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => dialog.current?.showModal(), []);
  const close = () => dialog.current?.close();
  const asker = useAsk();
  const catalog = extensions.catalog.value;
  const all = extensions.all.value;
  // What is wrong comes first. A row keeps its place while the dialog is open, and so the focus.
  const [first] = useState(() => new Set(all.filter(isTroubled).map(({ id }) => id)));
  const decided = all.filter(({ status }) => status !== "untrusted");

  return (
    <dialog
      ref={dialog}
      class="launcher panel"
      aria-labelledby="launcher-title"
      onClose={() => {
        extensions.launcherOpen.value = false;
      }}
      onPointerDown={(event) => event.target === dialog.current && close()}
    >
      <header>
        <h2 id="launcher-title">Canvases and extensions</h2>
        <button type="button" class="button-icon" aria-label="Close" onClick={close}>
          <Icon name="close" />
        </button>
      </header>
      <div class="launcher-body">
        <ViewerHint />
        <Questions />
        <Extensions title="Needs attention" list={decided.filter(({ id }) => first.has(id))} />
        {catalog.length > 0 && (
          <section aria-label="Canvases">
            <h3 class="launcher-heading">Canvases</h3>
            <ul class="rows">
              {catalog.map((canvas) => (
                <CanvasRow key={`${canvas.extensionId} ${canvas.canvasId}`} canvas={canvas} onOpen={close} />
              ))}
            </ul>
          </section>
        )}
        <Extensions title="Extensions" list={decided.filter(({ id }) => !first.has(id))} />
        {all.length === 0 && (
          <p class="quiet">
            No extension is installed. Ask your agent to make a canvas, or put one that was written for GitHub
            Copilot in <code>.github/extensions</code> or <code>~/.copilot/extensions</code> and reload.
          </p>
        )}
      </div>
      <footer>
        <p class="quiet">Reloading finds new extensions and restarts those that run.</p>
        <ManageButton />
        <AskButton asker={asker} request={{ type: "reload_extensions" }} approves>
          Reload all
        </AskButton>
        <Failure text={asker.error} />
      </footer>
    </dialog>
  );
}

function Extensions({ title, list }: { title: string; list: ExtensionInfo[] }) {
  if (list.length === 0) return null;
  return (
    <section aria-label={title}>
      <h3 class="launcher-heading">{title}</h3>
      <ul class="rows">
        {list.map((extension) => (
          <ExtensionRow key={extension.id} extension={extension} />
        ))}
      </ul>
    </section>
  );
}

function CanvasRow({ canvas, onOpen }: { canvas: CanvasInfo; onOpen(): void }) {
  const { canvasId, extensionId, displayName, inputSchema } = canvas;
  const asker = useAsk();
  const [asking, setAsking] = useState(false);
  const request = { type: "open_canvas", canvasId, extensionId } as const;
  const required = needsInput(inputSchema);
  const shared = useSession().extensions.catalog.value.some(
    (c) => c !== canvas && c.displayName === displayName,
  );
  return (
    <li>
      <div class="row-text">
        <strong>{displayName}</strong> {shared && <span class="path">{extensionId}</span>}
        <p class="quiet clamped" title={canvas.description}>
          {canvas.description}
        </p>
      </div>
      {takesInput(inputSchema) && (
        <button
          type="button"
          class={required ? "button button-small" : "button-link"}
          aria-label={required ? `Open ${displayName}…` : `Options for ${displayName}`}
          aria-expanded={asking}
          onClick={() => setAsking(!asking)}
        >
          {required ? "Open…" : "Options"}
        </button>
      )}
      {!required && !asking && (
        <AskButton asker={asker} request={request} label={`Open ${displayName}`} onDone={onOpen}>
          Open
        </AskButton>
      )}
      {asking && (
        <InputForm
          schema={inputSchema}
          verb="Open"
          busy={asker.busy}
          onSubmit={(input) => asker.ask({ ...request, input }, onOpen)}
        />
      )}
      <Failure text={asker.error && `${displayName} did not open. ${asker.error}`} />
    </li>
  );
}

function ExtensionRow({ extension }: { extension: ExtensionInfo }) {
  const { id, name, status, denied } = extension;
  const asker = useAsk();
  const [logShown, setLogShown] = useState(false);
  return (
    <li>
      <div class="row-text">
        <strong title={extension.dir}>{name}</strong>{" "}
        <span class="status-chip" data-status={status}>
          {status}
        </span>{" "}
        <span class="quiet">
          {extension.source}
          {status === "idle" && " · starts on first use"}
        </span>
      </div>
      <div class="buttons">
        <LogButton name={name} shown={logShown} onToggle={setLogShown} />
        {status !== "disabled" && (
          <AskButton
            asker={asker}
            request={{ type: "reload_extensions", extension: id }}
            label={`Restart ${name}`}
            approves
          >
            Restart
          </AskButton>
        )}
        <SwitchButton extension={extension} asker={asker} />
      </div>
      {extension.problem && !extension.asks?.env && <p class="notice notice-error">{extension.problem}</p>}
      {denied && (
        <p class="notice">
          You did not allow it to {accessInWords(denied)}.{" "}
          <AskButton
            asker={asker}
            request={{ type: "decide_access", extension: id, access: denied, allow: true }}
            approves
          >
            Allow after all
          </AskButton>
        </p>
      )}
      <Failure text={asker.error} />
      {logShown && <Log extension={extension} />}
    </li>
  );
}
