// A bare host for one canvas: the real proxy, theme script and host module, around a page that is only a frame.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { test as base } from "@playwright/test";
import { buildSync } from "esbuild";

export const test = base.extend({
  proxyBinary: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
    async ({}, use, { project, workerIndex }) => {
      const path = join(project.outputDir, `proxy-${workerIndex}.exe`);
      execFileSync("go", ["build", "-o", path, "./internal/proxy/testdata/serve"]);
      await use(path);
    },
    { scope: "worker", timeout: 120_000 },
  ],

  host: async ({ page, proxyBinary }, use) => {
    const servers = [];
    /** Starts a server on loopback, and returns its origin. */
    const serve = async (handler) => {
      const server = createServer(handler).listen(0, "127.0.0.1");
      servers.push(server);
      await once(server, "listening");
      return `http://127.0.0.1:${server.address().port}`;
    };
    const origin = await serve((_, response) => response.end("<!doctype html><body style='margin:0'>"));
    const proxy = spawn(proxyBinary, [origin], { stdio: ["pipe", "pipe", "inherit"] });
    const answers = createInterface(proxy.stdout);
    /** Points the proxy at a provider's URL, or at none, and returns the proxy's URL. */
    const target = async (url = "") => {
      proxy.stdin.write(`${url}\n`);
      return (await once(answers, "line"))[0];
    };

    const bundle = {
      entryPoints: ["ui/src/canvas-theme/host.ts"],
      bundle: true,
      globalName: "host",
      write: false,
    };
    await page.goto(origin);
    await page.addScriptTag({ content: buildSync(bundle).outputFiles[0].text });

    await use({
      serve,
      target,
      /** Frames a provider's URL in place of what was shown, and returns the frame once it has loaded. */
      async show(url, mode) {
        await page.evaluate(
          ([url, mode]) => {
            const frame = document.createElement("iframe");
            Object.assign(frame, {
              src: host.frameUrl(url, mode),
              sandbox: host.FRAME_SANDBOX,
              allow: host.FRAME_ALLOW,
            });
            frame.style = `display:block;width:100vw;height:100vh;border:0;color-scheme:${mode}`;
            document.body.replaceChildren(frame);
            return new Promise((loaded) => frame.addEventListener("load", () => loaded()));
          },
          [await target(url), mode],
        );
        return page.mainFrame().childFrames().at(-1);
      },
      switchTo: (mode) =>
        page.evaluate((mode) => host.postTheme(document.querySelector("iframe"), mode), mode),
    });

    proxy.stdin.end();
    await once(proxy, "exit");
    for (const server of servers) server.close().closeAllConnections();
  },
});
