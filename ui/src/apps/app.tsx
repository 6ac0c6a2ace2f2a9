import "./apps.css";
import { useEffect, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { useFocusGuard } from "../frames/focus";
import { namedOrigin, namesResolve } from "../frames/origin";
import { type Session, useSession } from "../session/session";
import { Placeholder } from "../shell/placeholder";
import { colorMode } from "../theme/theme";
import type { AppTab } from "../wire";
import { AppBar, OfferBar } from "./bar";
import { AppHost, MAX_HEIGHT, type Surroundings } from "./host";
import type { FromRelay, ToRelay } from "./messages";

/** How long an app may take to say that it is ready, before the user is told what is known. */
const START_MS = 5000;
/** How often an app may reload itself. */
const MAX_RELOADS = 20;
const FEATURES = {
  camera: "camera",
  microphone: "microphone",
  geolocation: "geolocation",
  clipboardWrite: "clipboard-write",
};

/** The host of each view that is drawn. */
const hosts = new Set<AppHost>();

export async function closeApp(session: Session, { id, title }: AppTab): Promise<void> {
  await [...hosts].find((host) => host.session === session && host.tab.id === id)?.tearDown();
  await session.request({ type: "close_app", view: id }, `Close ${title}`);
}

/** The content of an app's tab. */
export function AppView({ tab }: { tab: AppTab }) {
  const [named, setNamed] = useState<boolean>();
  const [loads, setLoads] = useState(0);
  const online = useSession().transport.status.value === "online";
  useEffect(() => {
    if (online && named === undefined) namesResolve().then(setNamed);
  }, [online]);

  if (tab.problem) return <Placeholder title="This app cannot be shown">{tab.problem}</Placeholder>;
  if (!tab.name || named === undefined) {
    return (
      <Placeholder title="Loading the app…" late>
        It comes from {tab.server}.
      </Placeholder>
    );
  }
  return (
    <Frame key={loads} tab={tab} named={named} reload={() => setLoads(Math.min(loads + 1, MAX_RELOADS))} />
  );
}

interface FrameProps {
  tab: AppTab;
  /** Whether it can have an origin of its own. */
  named: boolean;
  reload(): void;
}

function Frame({ tab, named, reload }: FrameProps) {
  const session = useSession();
  const [root, stage, frame] = [
    useRef<HTMLDivElement>(null),
    useRef<HTMLDivElement>(null),
    useRef<HTMLIFrameElement>(null),
  ];
  const returnFocus = useFocusGuard(frame);
  const [problems, setProblems] = useState<string[]>([]);
  const [late, setLate] = useState(false);
  const order = (message: ToRelay) => frame.current?.contentWindow?.postMessage(message, "*");

  const host: AppHost = useMemo(() => {
    const surroundings = (): Surroundings => {
      const { clientWidth: width = 0, clientHeight: height = 0 } = stage.current ?? {};
      const displayMode = host.mode.peek();
      const containerDimensions =
        displayMode === "fullscreen" ? { width, height } : { width, maxHeight: MAX_HEIGHT };
      return { theme: colorMode.peek(), displayMode, containerDimensions };
    };
    return new AppHost(session, tab, (message) => order({ type: "easel:rpc", message }), surroundings);
  }, []);

  const route = (name: string) => session.transport.route?.(`apps/${name}`) ?? "";
  const relay = named ? `${namedOrigin(tab.relay ?? "")}/${tab.name}` : route("relay");
  const src = named ? `${namedOrigin(tab.name ?? "")}/${tab.id}` : route(`${tab.name}/${tab.id}`);
  const sandbox = `allow-scripts allow-forms${named ? " allow-same-origin" : ""}`;
  const allow = (tab.access.permissions ?? []).map((name) => `${FEATURES[name]} *`).join("; ");

  function hear({ source, data }: MessageEvent<FromRelay>) {
    if (!source || source !== frame.current?.contentWindow) return;
    switch (data.type) {
      case "easel:ready":
        order({ type: "easel:scheme", mode: colorMode.peek() });
        return order({ type: "easel:load", src, sandbox, allow });
      case "easel:rpc":
        return host.receive(data.message, data.gesture);
      case "easel:focus-taken":
        return returnFocus();
      case "easel:reloaded":
        return reload();
      case "easel:problem":
        return setProblems((known) => [...known, data.text]);
    }
  }
  useLayoutEffect(() => {
    addEventListener("message", hear);
    return () => removeEventListener("message", hear);
  });

  useLayoutEffect(() => {
    const sizes = new ResizeObserver(() => host.update());
    sizes.observe(stage.current as Element);
    const timer = setTimeout(() => setLate(true), START_MS);
    hosts.add(host);
    return () => {
      sizes.disconnect();
      clearTimeout(timer);
      hosts.delete(host);
    };
  }, []);

  const initialized = host.initialized.value;
  const online = session.transport.status.value === "online";
  useEffect(() => {
    if (online) host.passResult().catch(() => {}); // it is tried again when the page is next online
  }, [initialized, tab.running, online]);

  // A question in the timeline must not be covered.
  if (session.asking.value && host.mode.peek() !== "inline") host.mode.value = "inline";
  const fullscreen = host.mode.value === "fullscreen";
  useLayoutEffect(() => {
    // The top layer takes the element where it stands, so its frame does not load again.
    (root.current as HTMLElement).popover = fullscreen ? "manual" : null;
    if (fullscreen) root.current?.showPopover?.();
  }, [fullscreen]);
  useLayoutEffect(() => {
    order({ type: "easel:scheme", mode: colorMode.peek() });
    host.update();
  }, [fullscreen, initialized, colorMode.value]);

  const notes =
    late && !initialized
      ? ["The app has not said that it is ready.", ...problems]
      : problems.filter(isAboutAccess);
  const height = !fullscreen && host.height.value;
  return (
    <div ref={root} class="app">
      <AppBar tab={tab} host={host} />
      {notes.length > 0 && (
        <p class="app-note" role="status">
          {notes.join(" ")}
        </p>
      )}
      <div ref={stage} class="app-stage">
        <iframe
          ref={frame}
          title={tab.title}
          sandbox={sandbox}
          allow={allow}
          src={relay}
          style={{ height: height ? `${height}px` : "100%" }}
        />
      </div>
      <OfferBar host={host} />
    </div>
  );
}

const isAboutAccess = (problem: string) => problem.startsWith("It tried");
