// The server of e2e/app-server.js behind `easel wrap`.

import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";

/** Wraps the server that these words start, as the agent of `easel` would, and resolves to the connected client. */
export async function wrap(easel, ...server) {
  const [command, ...args] = [...easel.command, "wrap", "--", ...server];
  const client = new Client({ name: "e2e", version: "1" });
  await client.connect(
    new StdioClientTransport({ command, args, cwd: easel.project, env: easel.env, stderr: "ignore" }),
  );
  return client;
}

/** Calls a tool that has an app, and returns the link to the page that shows it. */
export async function openApp(client, name) {
  const { content } = await client.callTool({ name, arguments: {} });
  return JSON.parse(content.at(-1).text).page;
}
