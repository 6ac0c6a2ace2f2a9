// The script that the proxy puts first in a preview's documents. It changes nothing that they show.

import { partitionCookies } from "../frames/cookies";
import { servePins } from "../pins/frame/script";
import type { RouteReport } from "./messages";

/** Not every browser announces a `pushState`. */
const LOOK_MS = 300;

const page = parent;
/** The proxy's own page, while the server is down, is none of the site's. */
const waiting = document.currentScript?.hasAttribute("data-waiting");

/** A fragment is a route in some apps, and otherwise a place in the page. */
const route = () => location.pathname + location.search + (/^#!?\//.test(location.hash) ? location.hash : "");

let told: string | undefined;
function tellRoute(): void {
  if (told === route()) return;
  told = route();
  page.postMessage({ type: "easel:route", route: told } satisfies RouteReport, "*");
}

document.currentScript?.remove();
partitionCookies();
// The proxy lets no other page frame it. What the site itself frames takes no pins.
if (page !== window && page === top) {
  servePins(page, "*", () => (waiting ? "" : route()));
  tellRoute();
  setInterval(tellRoute, LOOK_MS);
}
