// Stands in for an agent under Wine, where a process that Linux starts has no parent.
//
//   agent.js serve PROGRAM    prints a port, and runs the program once for each connection
//   agent.js PORT ARGS...     has it run with these arguments, and joins its streams to our own

import { spawn } from "node:child_process";
import { once } from "node:events";
import { writeSync } from "node:fs";
import { connect, createServer } from "node:net";

const [mode, ...args] = process.argv.slice(2);

// Under Wine, process.stdout cannot open a pipe that Linux made, and a stream's pipe() touches it.
const forward = (from, to) => from.on("data", (chunk) => to.write(chunk)).on("end", () => to.end());

if (mode === "serve") {
  const server = createServer(async (socket) => {
    const [request] = await once(socket, "data");
    const child = spawn(args[0], JSON.parse(request), { stdio: ["pipe", "pipe", "inherit"] });
    socket.write("\n");
    forward(socket, child.stdin);
    forward(child.stdout, socket);
  });
  server.listen(0, "127.0.0.1", () => writeSync(1, String(server.address().port)));
} else {
  const socket = connect(Number(mode), "127.0.0.1");
  socket.write(JSON.stringify(args));
  await once(socket, "data");
  process.stdin.pipe(socket).pipe(process.stdout);
}
