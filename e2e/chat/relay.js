// The process that Easel launches as its agent. It passes both streams on to the test, where agent.js speaks ACP.

import { connect } from "node:net";

const socket = connect({ port: Number(process.argv[2]), host: "127.0.0.1", noDelay: true });
const hello = { method: "_relay/started", params: { pid: process.pid, env: process.env } };
socket.write(`${JSON.stringify(hello)}\n`);
process.stdin.pipe(socket).pipe(process.stdout);
process.stdin.on("end", () => process.exit(0));
socket.on("error", () => {});
socket.on("close", () => {
  console.error("fatal: the scripted agent ran out of script");
  process.exitCode = 3;
  process.stdin.destroy();
});
