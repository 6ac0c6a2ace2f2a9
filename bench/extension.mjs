// The extension that both hosts run: a page on loopback, and an action that echoes its input.

import { once } from "node:events";
import { createServer } from "node:http";
import { createCanvas, joinSession } from "@github/copilot-sdk/extension";

const canvas = createCanvas({
  id: "c0",
  displayName: "Echo",
  description: "Echoes its input.",
  actions: [
    {
      name: "echo",
      inputSchema: { type: "object", required: ["n"], properties: { n: { type: "number" } } },
      handler: ({ input }) => ({ n: input.n, pid: process.pid }),
    },
  ],
  async open() {
    const server = createServer((_, response) => response.end("<h1>Echo</h1>")).listen(0, "127.0.0.1");
    await once(server, "listening");
    return { url: `http://127.0.0.1:${server.address().port}/` };
  },
});

await joinSession({ canvases: [canvas] });
