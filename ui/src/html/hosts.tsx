import type { Signal } from "@preact/signals";
import { useEffect, useState } from "preact/hooks";
import { Allow, Revoke } from "../frames/allow";
import { useSession } from "../session/session";
import { useScope } from "../surface/scope";
import type { Content } from "./html";

interface Props {
  content: Content;
  allowed: string[];
  /** The origins that the html has been kept from as it ran. */
  blocked: Signal<string[]>;
}

const listed = (origins: string[]) => origins.map((origin) => origin.replace("https://", "")).join(", ");

/** Asks the owner about the hosts that html loads from, and says which it may. */
export function Hosts({ content: { version, hosts = [] }, allowed, blocked }: Props) {
  const { ask } = useSession();
  const { id: surface, key } = useScope();
  const [wanted, setWanted] = useState<string[]>([]);
  useEffect(() => {
    let current = true;
    // In a frame with no origin, a relative address leads to the page's.
    const addresses = [...hosts, ...blocked.value].filter((origin) => origin !== location.origin);
    ask({ type: "wanted_hosts", surface, key, addresses }).then(
      (origins) => current && setWanted(origins ?? []),
      () => {}, // the html is gone, or Easel is, and this is asked again when it is back
    );
    return () => {
      current = false;
    };
  }, [version, allowed, blocked.value]);

  return (
    <>
      {wanted.length > 0 && (
        <div class="panel html-hosts" role="status" data-review-ui>
          <p>
            Let this surface load from <strong>{listed(wanted)}</strong>? What you type into it could be sent
            there.
          </p>
          <Allow request={{ type: "allow_hosts", surface, hosts: wanted }} />
        </div>
      )}
      {allowed.length > 0 && (
        <div class="html-hosts" data-review-ui>
          <p>May load from {listed(allowed)}</p>
          <Revoke request={{ type: "allow_hosts", surface }} label="Stop loading from these hosts" />
        </div>
      )}
    </>
  );
}
