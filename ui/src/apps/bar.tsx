// What Easel itself says around an app, which the app cannot cover.

import { useLayoutEffect, useState } from "preact/hooks";
import { saveFile } from "../download";
import { useSession } from "../session/session";
import type { AppTab } from "../wire";
import type { AppHost } from "./host";

/** How long an offer takes no click, since the app knows when and where the user is about to press. */
const SETTLE_MS = 500;
const PERMISSIONS = {
  camera: "camera",
  microphone: "microphone",
  geolocation: "location",
  clipboardWrite: "clipboard",
};

/** Says whose app it is and what it may do. */
export function AppBar({ tab, host }: { tab: AppTab; host: AppHost }) {
  const session = useSession();
  const { connectDomains, resourceDomains, frameDomains, baseUriDomains, permissions, refused } = tab.access;
  const sources = [connectDomains, resourceDomains, frameDomains, baseUriDomains].flatMap(
    (list) => list ?? [],
  );
  const hosts = [...new Set(sources.map((source) => source.replace(/^\w+:\/\//, "")))];
  const fullscreen = host.mode.value === "fullscreen";
  const revoke = () => session.request({ type: "app_revoke", view: tab.id }, `Ask again in ${tab.title}`);
  return (
    <div class="app-bar">
      <p>
        <span>
          App of <bdi>{tab.server}</bdi>
        </span>
        <span>{hosts.length ? `May reach ${hosts.join(", ")}` : "No network"}</span>
        {permissions && (
          <span>May ask for your {permissions.map((name) => PERMISSIONS[name]).join(", ")}</span>
        )}
        {refused && <span>Refused: {refused.join(", ")}</span>}
        {tab.allowed && (
          <span>
            Always calls {tab.allowed.join(", ")}{" "}
            <button type="button" class="button-link" onClick={revoke}>
              Ask again
            </button>
          </span>
        )}
        {!tab.connected && <strong role="status">Its server is not running</strong>}
      </p>
      {host.modes.value.includes("fullscreen") && (
        <button
          type="button"
          class="tab-tool"
          onClick={() => {
            host.mode.value = fullscreen ? "inline" : "fullscreen";
          }}
        >
          {fullscreen ? "Exit full screen" : "Full screen"}
        </button>
      )}
    </div>
  );
}

export function OfferBar({ host }: { host: AppHost }) {
  const offer = host.offer.value;
  const [settled, setSettled] = useState<unknown>();
  useLayoutEffect(() => {
    const timer = setTimeout(() => setSettled(offer), SETTLE_MS);
    return () => clearTimeout(timer);
  }, [offer]);
  if (!offer) return null;

  const isLink = "link" in offer;
  const accept = () => {
    if (isLink) open(offer.link, "_blank", "noopener,noreferrer");
    else saveFile(offer.file);
    offer.decide(true);
  };
  return (
    <div class="app-offer" role="alert">
      <p>
        The app wants to {isLink ? "open" : "save"} <strong>{isLink ? offer.link : offer.file.name}</strong>
      </p>
      <button type="button" class="button button-primary" disabled={settled !== offer} onClick={accept}>
        {isLink ? "Open" : "Download"}
      </button>
      <button type="button" class="button" onClick={() => offer.decide(false)}>
        Cancel
      </button>
    </div>
  );
}
