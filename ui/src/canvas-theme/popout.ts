import { slot } from "../storage";

/**
 * Takes a popped-out window along when the host's frame starts at a new address, as it does when a
 * restarted extension has a new token in its URL. `fromHost` says that the host chose the present address.
 */
export function followFrame(fromHost: boolean): void {
  const channel = new BroadcastChannel("easel:address");
  if (parent !== window) {
    if (fromHost) channel.postMessage(location.href);
    return;
  }
  // The window may have moved on to other pages of the canvas, which is no reason to take it back.
  const start = slot<string>("sessionStorage", "address");
  if (fromHost) start.write(location.href);
  channel.onmessage = ({ data: address }) => {
    const previous = start.read();
    if (!previous || previous === address) return;
    start.write(address);
    location.replace(address);
  };
}
