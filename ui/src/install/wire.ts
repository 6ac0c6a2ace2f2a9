// What the page and internal/web/install.go say about extensions that an agent asked to install.

export interface Origin {
  kind: "gist" | "git" | "folder";
  address: string;
  owner?: string;
  folder?: string;
  ref?: string;
  commit?: string;
}

/** An extension that waits, outside the folders that extensions run from, for the user's decision. */
export interface PendingInstall {
  /** Names these very files. */
  ticket: string;
  name: string;
  location: "project" | "user" | "session";
  dir: string;
  origin: Origin;
  files: { path: string; size: number }[];
  skipped?: string[];
  /** An extension in `dir` gives way. */
  replaces?: boolean;
  /** The npm packages that it depends on and does not bring. */
  needs?: string[];
}

/** Both need the owner's link. */
export type InstallRequest =
  | { type: "read_install"; ticket: string; path: string }
  | { type: "decide_install"; ticket: string; accept: boolean };

/** The result of "read_install". */
export interface InstallFile {
  text: string;
  binary?: boolean;
  /** The file is longer than `text`. */
  cut?: boolean;
}
