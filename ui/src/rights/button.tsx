import { useState } from "preact/hooks";
import { lazy } from "../lazy";

const RightsPanel = lazy(async () => (await import("./panel")).RightsPanel);

/** Opens the panel in which the user takes back what extensions were allowed. */
export function ManageButton() {
  const [open, setOpen] = useState(false);
  return (
    <div>
      <button type="button" class="button button-small" aria-haspopup="dialog" onClick={() => setOpen(true)}>
        Manage extensions
      </button>
      {open && <RightsPanel onClose={() => setOpen(false)} />}
    </div>
  );
}
