// An MCP server with an app, on the standard streams. Its app does nothing by itself, so that a test can speak for it.
// With `--http TOKEN` it serves on a port, and prints its address.

import { createServer } from "node:http";
import { createInterface } from "node:readline";
import { json } from "node:stream/consumers";

const APP = `<!doctype html><title>Orders</title>
<button onclick="say('Ship it'); say('And again')">Ship</button><output></output>
<script>
  const heard = [], waiting = new Map();
  const post = (message) => parent.postMessage({ jsonrpc: "2.0", ...message }, "*");
  const ask = (method, params) => new Promise((resolve) => {
    const id = waiting.size + 1;
    waiting.set(id, resolve);
    post({ id, method, params });
  });
  const say = (text) => ask("ui/message", { role: "user", content: [{ type: "text", text }] });
  let host;
  addEventListener("message", async ({ data }) => {
    if (!data.method) return waiting.get(data.id)(data.result ?? data.error);
    heard.push(data);
    if (data.method.endsWith("tool-result")) document.querySelector("output").value = data.params.content[0].text;
    if (data.method.endsWith("tool-cancelled")) document.querySelector("output").value = data.params.reason;
    if (data.method.endsWith("teardown")) post({ id: data.id, result: await ask("tools/call", { name: "refresh", arguments: { last: true } }) });
  });
  ask("ui/initialize", { appCapabilities: {} }).then((result) => {
    host = result;
    post({ method: "ui/notifications/initialized" });
    if (heard.length === 0 && host.hostContext.toolInfo.tool.name === "pushy") say("Unasked");
  });
</script>`;

const tool = (name, ui, more) => ({ name, inputSchema: { type: "object" }, _meta: { ui }, ...more });
const app = { resourceUri: "ui://orders" };
const tools = [
  tool("orders", app, { title: "Orders" }),
  tool("slow", app),
  tool("pushy", app),
  tool("broken", { resourceUri: "ui://missing" }),
  tool("refresh", { visibility: ["app"] }),
  tool("secret", { visibility: ["model"] }),
  tool("refund", {}),
  tool("calls", {}, { annotations: { readOnlyHint: true } }),
];
const calls = [];

const methods = {
  initialize: ({ protocolVersion }) => ({
    protocolVersion,
    capabilities: { tools: {}, resources: {} },
    serverInfo: { name: "shop", version: "1" },
  }),
  "tools/list": () => ({ tools }),
  "tools/call": ({ name, arguments: given }) => {
    const text = name === "calls" ? calls.join() : `${name} ${JSON.stringify(given)}`;
    calls.push(name);
    return name === "slow" ? undefined : { content: [{ type: "text", text }] };
  },
  "resources/read": ({ uri }) => {
    if (uri !== app.resourceUri) throw new Error("no such resource");
    const csp = { connectDomains: [process.env.DECLARED ?? "https://api.example", "* 'unsafe-inline'"] };
    return { contents: [{ uri, mimeType: "text/html;profile=mcp-app", text: APP, _meta: { ui: { csp } } }] };
  },
};

/** Returns the answer to a message, if it gets one. */
function answer({ id, method, params }) {
  if (id === undefined) return undefined;
  const message = (members) => JSON.stringify({ jsonrpc: "2.0", id, ...members });
  try {
    const result = methods[method](params);
    return result && message({ result });
  } catch (error) {
    return message({ error: { code: method in methods ? -32002 : -32601, message: error.message } });
  }
}

if (process.argv[2] === "--http") {
  const server = createServer(async (req, res) => {
    if (req.headers.authorization !== `Bearer ${process.argv[3]}`) return res.writeHead(401).end();
    if (req.method !== "POST") return res.writeHead(405).end();
    const text = answer(await json(req));
    res.writeHead(text ? 200 : 202, { "content-type": "application/json" }).end(text);
  });
  server.listen(0, "127.0.0.1", () => console.log(`http://127.0.0.1:${server.address().port}/mcp`));
} else {
  for await (const line of createInterface({ input: process.stdin })) {
    const text = answer(JSON.parse(line));
    if (text) console.log(text);
  }
}
