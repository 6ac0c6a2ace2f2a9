import { useState } from "preact/hooks";
import { useSession } from "./session/session";

/** For a button that saves the file that `make` returns, one at a time. A failure is shown under `summary`. */
export function useDownload(summary: string, make: () => Promise<File>) {
  const session = useSession();
  const [busy, setBusy] = useState(false);

  async function save() {
    if (busy) return;
    setBusy(true);
    try {
      saveFile(await make());
    } catch (error) {
      session.refusal.value = { summary, reason: (error as Error).message };
    }
    setBusy(false);
  }

  return { busy, save };
}

/** Hands a file to the browser's downloads. */
export function saveFile(file: File): void {
  const href = URL.createObjectURL(file);
  Object.assign(document.createElement("a"), { href, download: file.name }).click();
  // Some browsers read it only once the user has chosen a folder.
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
