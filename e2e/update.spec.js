import { expect, test } from "./easel.js";
import { button, buttonIn, clicked, form, panel, stack } from "./nodes.js";

const board = {
  ...stack(
    { type: "progress", id: "bar", value: 10, label: "Build" },
    { type: "table", id: "jobs", columns: ["job"], rows: [{ job: "lint" }, { job: "vet" }] },
    form("note", "remark", { name: "urgent", type: "checkbox" }),
    button("Stop", "stop", { id: "stop" }),
  ),
  id: "root",
};

test("update_ui changes its components in place, and the rest keep their state", async ({ easel, page }) => {
  await easel.show("ci", board);
  await buttonIn(page, "job").click();
  await page.getByLabel("remark").fill("half a thought");

  const result = await easel.call("update_ui", {
    surface_id: "ci",
    updates: [
      { id: "jobs", append: [{ job: "build" }] },
      { id: "bar", set: { type: "badge", label: "Passed" } },
      { id: "stop", remove: true },
      { id: "root", append: [button("Ship", "ship")] },
    ],
  });
  expect(result).toMatchObject({ surface_id: "ci", revision: 2 });

  const shown = async () => {
    await expect(page.getByRole("cell")).toHaveCount(3);
    await expect(panel(page)).toContainText("Passed");
    await expect(page.getByRole("progressbar")).toHaveCount(0);
    await expect(buttonIn(page, "Stop")).toHaveCount(0);
    await expect(page.getByLabel("remark")).toHaveValue("half a thought");
  };
  await shown();
  await expect(page.getByRole("cell")).toHaveText(["build", "lint", "vet"]);
  await expect(page.getByLabel("remark")).toBeFocused();
  await buttonIn(page, "Ship").click();
  expect(await easel.wait()).toBe(clicked("ci", "ship", "Ship"));

  const refusal = await easel.refused("update_ui", {
    surface_id: "ci",
    updates: [
      { id: "jobs", remove: true },
      { id: "bar", set: { color: "pink" } },
    ],
  });
  expect(refusal).toMatchObject({
    code: "surface_invalid",
    message: expect.stringContaining("updates[1].set.color"),
  });

  await easel.kill();
  await easel.start();
  await page.reload();
  await shown();
});

test("read_ui lists the surfaces, and tells what the user has not sent yet", async ({ easel, page }) => {
  expect(await easel.call("read_ui")).toEqual({ surfaces: [] });
  await easel.show("ci", board, { title: "Checks" });
  expect(await easel.call("read_ui")).toEqual({
    surfaces: [{ surface_id: "ci", title: "Checks", target: "canvas", revision: 1 }],
  });
  const read = () => easel.call("read_ui", { surface_id: "ci" });
  const drafts = async () => (await read()).drafts;
  expect((await read()).outline).toContain(" table #jobs columns=[job] rows=2");

  await page.getByLabel("remark").fill("wait for <b>QA</b>");
  await page.getByLabel("urgent").check();
  const typed = [{ action: "note", values: { remark: "wait for <b>QA</b>", urgent: true } }];
  await expect.poll(drafts).toEqual(typed);

  await easel.kill();
  await expect.poll(drafts).toEqual(typed);

  await buttonIn(page, "Submit").click();
  await expect.poll(drafts).toBeUndefined();
});
