// A real git repository in a test's project, and the parts of the diff that shows it.

import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

/** Commits `files` as the first commit. */
export function repository(easel, files) {
  const env = { PATH: easel.env.PATH, HOME: easel.env.HOME, GIT_CONFIG_NOSYSTEM: "1" };
  const git = (...args) =>
    execFileSync("git", ["-c", "user.name=Test", "-c", "user.email=test@example.com", ...args], {
      cwd: easel.project,
      env,
    });
  const write = (files) => {
    for (const [name, content] of Object.entries(files)) {
      mkdirSync(dirname(join(easel.project, name)), { recursive: true });
      writeFileSync(join(easel.project, name), content);
    }
  };
  git("init", "-q", "-b", "main");
  write(files);
  git("add", "-A", "-f");
  git("commit", "-q", "--allow-empty", "-m", "Start");
  return { git, write };
}

export const numbered = (count, line) => Array.from({ length: count }, (_, i) => `${line(i + 1)}\n`).join("");

export const changes = (page) => page.getByRole("group", { name: "Changes" });
export const fileTitle = (page, hasText) => page.locator(".diff-title").filter({ hasText });
export const lineOf = (page, path, line, side = "new") =>
  page.locator(`[data-path="${path}"][data-side="${side}"][data-line="${line}"]`);
