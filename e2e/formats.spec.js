// What a released Easel stored opens whole. The fixtures are never rewritten.

import { copyFileSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "./chat/fixture.js";
import { buttonIn, log, panel } from "./nodes.js";

test("format 1: a chat, with figures, a file's table and patches", async ({ chat, page }) => {
  await chat.ask("Make a session to replace");
  await chat.stop();
  const home = chat.env.EASEL_HOME;
  const database = readdirSync(home, { recursive: true }).find((path) => path.endsWith("session.db"));
  copyFileSync("e2e/testdata/format1/session.db", join(home, database));
  writeFileSync(join(chat.project, "runs.csv"), "job;minutes\nlint;1,5\nunit;12,25\n");
  await chat.start();

  await expect(log(page)).toContainText(
    /Why is CI slow\?.*Plan 1 of 2 done.*gh run list.*ci\.yml.*cache: on.*The cache was off\./,
  );
  await expect(page.getByRole("combobox", { name: "Mode", exact: true })).toHaveValue("plan");
  const surface = panel(page).first();
  await expect(surface).toContainText(
    /Median7 min.*12,25.*build.*release.*Monday.*package cached.*go 1\.26.*Deploy/s,
  );
  await expect(surface.getByRole("img", { name: "A pixel" })).toBeAttached();
  await expect(surface).not.toContainText("Removed later");

  await buttonIn(surface, "Retry release").click();
  expect((await chat.agent.turn()).text).toContain(
    '[canvas: retry] {"rows":[{"job":"release","state":"failed"}]}',
  );
});
