// A canvas that never cleans up: not its server, and not the process that it starts.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import { createCanvas, joinSession } from "@github/copilot-sdk/extension";

const helper = spawn(process.execPath, ["-e", "setInterval(() => {}, 1000)"], { stdio: "ignore" });

await joinSession({
  canvases: [
    createCanvas({
      id: "parent",
      displayName: "Parent",
      description: "Has a child process.",
      async open() {
        const server = createServer((_, response) => response.end("Here")).listen(0, "127.0.0.1");
        await once(server, "listening");
        return { url: `http://127.0.0.1:${server.address().port}/` };
      },
      actions: [{ name: "helper", description: "Returns its child's id.", handler: () => helper.pid }],
    }),
  ],
});
