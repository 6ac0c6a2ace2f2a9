// What the rest of the page draws of extensions. All else here loads only in a session that needs it.

import { Icon } from "../icon";
import { lazy } from "../lazy";
import { type Session, useSession } from "../session/session";
import type { Tab } from "../tabs/tab";
import { isTroubled } from "./state";

const views = () => import("./extensions");
const InstanceView = lazy(async () => (await views()).InstanceView);
const InstanceTools = lazy(async () => (await views()).InstanceTools);
const Launcher = lazy(async () => (await views()).Launcher);
const ConsentBar = lazy(async () => (await views()).ConsentBar);

/** A tab for each open canvas instance. */
export function instanceTabs({ ask, extensions, refusal }: Session): Tab[] {
  return (extensions.instances.value ?? []).map((instance) => ({
    id: `canvas:${instance.instanceId}`,
    title: instance.title,
    seq: instance.seq,
    revision: instance.asked,
    summons: true,
    content: <InstanceView instance={instance} />,
    tools: <InstanceTools key={instance.instanceId} instance={instance} />,
    close: () =>
      ask({ type: "close_canvas", instanceId: instance.instanceId }).catch(({ message }) => {
        refusal.value = { summary: `Close ${instance.title}`, reason: message };
      }),
  }));
}

/** The "+" after the tabs. With no tabs it is in the header, and `named` there. */
export function LauncherButton({ named }: { named?: boolean }) {
  const { extensions } = useSession();
  const troubled = extensions.all.value.filter(isTroubled).map(({ name }) => name);
  return (
    <button
      type="button"
      class={named ? "button header-tool tab-add" : "button-icon tab-add"}
      aria-label="Open a canvas"
      title={troubled.length ? `Not working: ${troubled.join(", ")}` : "Open a canvas, or manage extensions"}
      aria-haspopup="dialog"
      onClick={extensions.openLauncher}
    >
      <Icon name="plus" />
      {named && <span class="header-label">Open a canvas</span>}
      {(extensions.hasQuestions.value || troubled.length > 0) && (
        <span class="dot" data-trouble={troubled.length > 0} />
      )}
    </button>
  );
}

/** What extensions ask of the user, and the launcher while it is open. */
export function ExtensionPrompts() {
  const { extensions } = useSession();
  return (
    <>
      {extensions.hasQuestions.value && <ConsentBar />}
      {extensions.launcherOpen.value && <Launcher />}
    </>
  );
}
