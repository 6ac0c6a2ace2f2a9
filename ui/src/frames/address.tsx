import "./frames.css";
import { useEffect, useState } from "preact/hooks";
import { useSession } from "../session/session";
import { PROBE_PATH } from "../wire";
import { answers, isOnLoopback, namedOrigin, namesResolve } from "./origin";

const RETRY_MS = 2000;

/** What the server says of a proxied frame. */
export interface Framed {
  /** Of its origin under localhost. */
  name: string;
  /** Its data in the browser belongs to its own port. */
  keepsPort?: boolean;
  /** Has the server give it a port of its own. */
  askForPort(): Promise<number>;
}

export interface Address {
  /** Absent until it can be reached. */
  origin?: string;
  /** Set if it is on a port of its own. */
  port?: number;
  error?: string;
}

async function locate({ name, keepsPort, askForPort }: Framed): Promise<Address> {
  const named = await namesResolve();
  if (named && !keepsPort) return { origin: namedOrigin(name) };
  const port = await askForPort();
  const origin = `http://127.0.0.1:${port}`;
  if (await answers(origin + PROBE_PATH)) return { origin, port };
  return named ? { origin: namedOrigin(name) } : { port };
}

/** Finds the origin at which this browser reaches a frame, and keeps trying until there is one. */
export function useAddress(framed: Framed): Address {
  const [address, setAddress] = useState<Address>({});
  const online = useSession().transport.status.value === "online";
  useEffect(() => {
    if (address.origin || !online) return;
    let wanted = true;
    const look = async () => {
      const found: Address = await locate(framed).catch(({ message }: Error) => ({ error: message }));
      if (wanted) setAddress(found);
    };
    const timer = setTimeout(look, address.port || address.error ? RETRY_MS : 0);
    return () => {
      wanted = false;
      clearTimeout(timer);
    };
  }, [address, online]);
  return address;
}

/** Says which port to forward, if the frame is out of reach or the page is behind a proxy. */
export function AddressNote({ origin, port, error }: Address) {
  if (!error && (!port || (origin && isOnLoopback()))) return null;
  return (
    <p class="frame-note" role="status">
      {error ?? (
        <>
          This has a port of its own, since names under <code>localhost</code> do not lead to Easel from here.
          Forward port {port}, as with <code>{`ssh -L ${port}:127.0.0.1:${port}`}</code>.
        </>
      )}
    </p>
  );
}
