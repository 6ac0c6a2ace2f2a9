import { useEffect, useState } from "preact/hooks";
import { Failure } from "../canvas/ask";
import { useSession } from "../session/session";
import type { InstallFile, PendingInstall } from "../wire";

const ENTRIES = ["extension.mjs", "extension.js", "extension.cjs"];

/** Characters that draw as nothing or reorder their neighbours, and so let code read as other than it runs. */
const HIDDEN = /(?![\t\n]|\ufe0f|\r\n)[\p{Cc}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}]/gu;

export const revealed = (text: string) =>
  text.replace(
    HIDDEN,
    (hidden) => `⟨U+${hidden.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0")}⟩`,
  );

const sized = (bytes: number) =>
  bytes < 1024 ? `${bytes} B` : `${Math.round(bytes / 1024).toLocaleString("en")} KiB`;

/** The files that would be installed, one at a time, starting with the one that runs first. */
export function Source({ install: { ticket, name, files } }: { install: PendingInstall }) {
  const { ask, transport } = useSession();
  const [path, setPath] = useState(ENTRIES.find((entry) => files.some((f) => f.path === entry)) ?? "");
  const [read, setRead] = useState<{ path?: string; file?: InstallFile; error?: string }>({});
  const online = transport.status.value === "online";
  useEffect(() => {
    let wanted = true;
    ask({ type: "read_install", ticket, path }).then(
      (file) => wanted && setRead({ path, file }),
      ({ message }) => wanted && setRead({ path, error: message }),
    );
    return () => {
      wanted = false;
    };
  }, [ticket, path, online]);

  const { file, error } = read.path === path ? read : ({} as typeof read);
  return (
    <div class="install-source">
      <div class="buttons field-select">
        <select
          class="input"
          aria-label={`File of ${name}`}
          value={path}
          onChange={(event) => setPath(event.currentTarget.value)}
        >
          {files.map((f) => (
            <option key={f.path} value={f.path}>
              {f.path} ({sized(f.size)})
            </option>
          ))}
        </select>
        <span class="quiet">
          {files.length} {files.length > 1 ? "files" : "file"},{" "}
          {sized(files.reduce((sum, f) => sum + f.size, 0))}
        </span>
      </div>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it */}
      <pre key={path} class="listing" tabIndex={0}>
        {file &&
          (file.text ? (
            revealed(file.text)
          ) : (
            <i class="quiet">This file is {file.binary ? "not text" : "empty"}.</i>
          ))}
      </pre>
      {file?.cut && (
        <p class="quiet">
          This is only the start of the file. <code>easel ext install --pending</code> says where to read all
          of it.
        </p>
      )}
      <Failure text={error} />
    </div>
  );
}
