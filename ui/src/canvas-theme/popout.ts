import { slot } from "../storage";

const POLL_MS = 1000;

/**
 * Loads a popped-out window anew when its extension has restarted, as the host does with its frame, and at
 * the new address if there is one. It asks the proxy, since Easel's page may be closed. `fromHost` says that
 * the host chose the present address.
 */
export function followRestarts(fromHost: boolean): void {
  // The window may have moved on to other pages of the canvas, so it keeps the one that it started at.
  const start = slot<string>("sessionStorage", "address");
  if (fromHost || !start.read()) start.write(location.pathname + location.search);
  const { fetch, setTimeout } = window; // before the canvas can wrap them
  let known: string | undefined;

  async function look(): Promise<void> {
    const address = `${origin}/.easel/address?had=${encodeURIComponent(start.read() ?? "")}`;
    const { server, moved }: { server?: string; moved?: string } = await fetch(address)
      .then((response) => response.json())
      .catch(() => ({})); // Easel may be restarting too
    known ??= server;
    if (moved) {
      start.write(moved);
      location.replace(origin + moved);
    } else if (server && server !== known) {
      known = server;
      location.reload();
    }
    setTimeout(look, POLL_MS); // the user may choose to stay on the page
  }
  look();
}
