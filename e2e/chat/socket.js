// A page's socket without the page, for the requests that a page would not offer.

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

/** The session's tokens, as Easel stored them. */
export function tokensOf(chat) {
  const home = chat.env.EASEL_HOME;
  const info = readdirSync(home, { recursive: true }).find((path) => path.endsWith("session.json"));
  return JSON.parse(readFileSync(join(home, info), "utf8")).tokens;
}

/** Sends requests with a token. Resolves to the snapshot and to each reply's error code, or "ok". */
export function exchange(page, token, requests = []) {
  return page.evaluate(
    ([token, requests]) =>
      new Promise((resolve) => {
        const socket = new WebSocket(`ws://${location.host}${location.pathname}ws`);
        const seen = { codes: [] };
        socket.onopen = () => socket.send(JSON.stringify({ token }));
        socket.onmessage = ({ data }) => {
          const event = JSON.parse(data);
          if (event.type === "snapshot") seen.snapshot = event;
          else if (event.type === "reply") seen.codes.push(event.error?.code ?? "ok");
          else return;
          const next = requests[seen.codes.length];
          if (next) return socket.send(JSON.stringify({ id: crypto.randomUUID(), ...next }));
          socket.close();
          resolve(seen);
        };
      }),
    [token, requests],
  );
}
