// capture_ui: the agent sees what it drew, through a browser of Easel's own.

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { chromium } from "@playwright/test";
import { test } from "./canvas.js";
import { chromiumPath } from "./chromium.js";
import { expect } from "./easel.js";
import { form, stack } from "./nodes.js";

const GREEN = "0,200,0";
const ACCENT = "65,71,213";

test.beforeEach(({ easel }) => {
  easel.env.EASEL_CHROME = chromiumPath() ?? chromium.executablePath();
});

/** Takes a picture, and returns the result's fields with the picture's size and its count of pixels by colour. */
async function capture(easel, args) {
  const { content, isError } = await easel.raw("capture_ui", args);
  expect(isError, content[0].text).toBeFalsy();
  expect(content[1].mimeType).toBe("image/png");
  const picture = await easel.page.evaluate(
    async ([data, colors]) => {
      const bitmap = await createImageBitmap(new Blob([Uint8Array.from(atob(data), (c) => c.charCodeAt(0))]));
      const { width, height } = bitmap;
      const canvas = new OffscreenCanvas(width, height).getContext("2d");
      canvas.drawImage(bitmap, 0, 0);
      const all = new Uint32Array(canvas.getImageData(0, 0, width, height).data.buffer);
      const count = (color) => {
        const [wanted] = new Uint32Array(Uint8Array.of(...color.split(","), 255).buffer);
        return [color, all.filter((pixel) => pixel === wanted).length];
      };
      return { width, height, pixels: Object.fromEntries(colors.map(count)) };
    },
    [content[1].data, [GREEN, ACCENT]],
  );
  return { ...JSON.parse(content[0].text), ...picture };
}

test("a surface is pictured whole with no tab open, and an open tab is left alone", async ({
  easel,
  page,
}) => {
  const { page: link } = await easel.render(
    "s",
    stack(
      { type: "chart", kind: "bar", x: "k", y: "v", height: 900, rows: [{ k: "a", v: 1 }] },
      { type: "html", html: `<p style="height:100px;background:rgb(${GREEN})"></p><script>oops()</script>` },
    ),
  );
  const alone = await capture(easel, { surface_id: "s" });
  expect(alone.width).toBe(1000);
  expect(alone.height).toBeGreaterThan(1000);
  expect(alone.pixels[ACCENT]).toBeGreaterThan(30_000);
  expect(alone.pixels[GREEN]).toBeGreaterThan(80_000);
  expect(alone.problems.join()).toContain("oops");

  await easel.render("s", form("go", { name: "Note" }));
  await page.goto(link);
  await page.getByLabel("Note").fill("Unsent");
  const beside = await capture(easel, { surface_id: "s" });
  expect(beside.height).toBeLessThan(400);
  expect(beside.pixels[GREEN]).toBe(0);
  await expect(page.getByLabel("Note")).toBeFocused();
  expect(JSON.stringify((await easel.call("read_ui", { surface_id: "s" })).drafts)).toContain("Unsent");
});

test("a canvas instance is pictured, and a very tall one is cut and scaled", async ({ easel, canvases }) => {
  canvases.install("viewer");
  const url = await canvases.serve((_, response) =>
    response
      .writeHead(200, { "Content-Type": "text/html" })
      .end(`<!doctype html><body style="margin:0"><div style="height:5000px;background:rgb(${GREEN})">`),
  );
  await easel.call("open_canvas", { canvasId: "viewer", instanceId: "tall", input: { url } });
  const shot = await capture(easel, { instanceId: "tall" });
  expect(shot).toMatchObject({ width: 500, height: 2000, note: expect.stringContaining("4000 of 5000") });
  expect(shot.pixels[GREEN]).toBeGreaterThan(990_000);
});

test("no page leads the browser to a local file", async ({ easel, canvases }) => {
  canvases.install("viewer");
  const path = join(easel.root, "private.svg");
  writeFileSync(
    path,
    `<svg xmlns="http://www.w3.org/2000/svg"><rect width="99" height="99" fill="rgb(${GREEN})"/></svg>`,
  );
  const file = pathToFileURL(path).href;
  const html = `<img src="${file}"><iframe src="${file}"></iframe><script>location = "${file}"</script>`;
  const url = await canvases.serve((_, response) =>
    response.writeHead(200, { "Content-Type": "text/html" }).end(html),
  );
  await easel.call("open_canvas", { canvasId: "viewer", instanceId: "page", input: { url } });
  await easel.render("s", { type: "html", html });
  for (const args of [{ instanceId: "page" }, { surface_id: "s" }]) {
    expect((await capture(easel, args)).pixels[GREEN]).toBe(0);
  }
});

test("with no browser it says so", async ({ easel }) => {
  easel.env.EASEL_CHROME = "no-such-browser";
  await easel.render("s", { type: "divider" });
  for (const [args, code] of [
    [{ surface_id: "s" }, "browser_not_found"],
    [{ surface_id: "other" }, "surface_not_found"],
    [{ instanceId: "other" }, "canvas_instance_not_found"],
    [{}, "invalid_argument"],
  ]) {
    expect((await easel.refused("capture_ui", args)).code).toBe(code);
  }
});
