import { serverProved } from "../chunks";
import type { Hello, Proof } from "../wire";
import type { Tokens } from "./tokens";

export const NOT_RUNNING = "Easel is not running. Start your agent, and try again.";

/** A restarted server waits 2.5 s for this tab before it opens another, so retries do not back off further. */
export const RETRY_MS = { first: 100, longest: 1000 };

export interface Greeting {
  /** The server has proved that it knows a token, which is sent next. */
  proved(token: string, proof: Proof): void;
  /** It knows none of the page's. The socket is then closed. */
  unproved(): void;
  /** Any later message. */
  message(data: string): void;
}

/** Opens a socket that shows a token only to a server which has proved that it knows it. */
export function greet(path: string, tokens: Tokens, on: Greeting): WebSocket {
  const challenge = crypto.randomUUID();
  const query = new URLSearchParams(location.search);
  query.set("challenge", challenge);
  const socket = new WebSocket(`${location.origin.replace(/^http/, "ws")}${path}?${query}`);
  socket.addEventListener("close", () => {
    if (proved.delete(socket)) serverProved.value = proved.size > 0;
  });
  socket.onmessage = async ({ data }) => {
    socket.onmessage = null;
    const check = async () => {
      const proof: Proof = JSON.parse(data);
      return { proof, token: await tokens.choose(challenge, proof) };
    };
    const { proof, token } = await check().catch(() => ({ proof: undefined, token: undefined }));
    if (socket.readyState !== WebSocket.OPEN) return;
    if (!token || !proof) {
      on.unproved();
      return socket.close();
    }
    proved.add(socket);
    serverProved.value = true;
    on.proved(token, proof);
    socket.onmessage = (event) => on.message(event.data);
    socket.send(JSON.stringify({ token } satisfies Hello));
  };
  return socket;
}

const proved = new Set<WebSocket>();

/** Makes a request with a token. A socket that was greeted with it must be open. */
export async function fetchWith(token: string, path: string, request?: RequestInit): Promise<Response> {
  const response = await fetch(path, { ...request, headers: { Authorization: `Bearer ${token}` } }).catch(
    () => {
      throw new Error(NOT_RUNNING);
    },
  );
  if (!response.ok) throw new Error(await response.text());
  return response;
}
