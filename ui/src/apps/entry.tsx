// The tabs of MCP Apps. All else here loads only in a session that has one.

import { lazy } from "../lazy";
import type { Session } from "../session/session";
import type { Tab } from "../tabs/tab";

const views = () => import("./app");
const AppView = lazy(async () => (await views()).AppView);

export function appTabs(session: Session): Tab[] {
  return session.extensions.apps.value.map((tab) => ({
    id: `app:${tab.id}`,
    title: tab.title,
    seq: tab.seq,
    revision: 0,
    content: <AppView tab={tab} />,
    close: async () => (await views()).closeApp(session, tab),
  }));
}
