// What the rest of the page draws of the chat. All else here loads only in a session that has one.

import { lazy } from "../lazy";

const views = () => import("./chat");
export const ChatRow = lazy(async () => (await views()).ChatRow);
export const ChatTail = lazy(async () => (await views()).ChatTail);
export const ChatFoot = lazy(async () => (await views()).ChatFoot);
export const ChatMenu = lazy(async () => (await views()).ChatMenu);
