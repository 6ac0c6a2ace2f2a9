// The ways from another machine to Easel: a real sshd on loopback, and an HTTPS reverse proxy.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { request } from "node:http";
import { createServer as createSecureServer } from "node:https";
import { connect, createServer } from "node:net";
import { userInfo } from "node:os";
import { join } from "node:path";
import { test as base } from "./canvas.js";
import { expect } from "./easel.js";

export async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

const isOpen = (port) =>
  new Promise((resolve) => {
    const socket = connect(port, "127.0.0.1", () => resolve(!!socket.destroy()));
    socket.on("error", () => resolve(false));
  });

export const test = base.extend({
  /** Runs `ssh -L` to an address or a socket, and resolves to the local port. */
  forward: async ({ easel }, use) => {
    const file = (name) => join(easel.root, name);
    for (const key of ["host", "user"])
      execFileSync("ssh-keygen", ["-q", "-t", "ed25519", "-N", "", "-f", file(key)]);
    const port = await freePort();
    const settings = [
      `ListenAddress 127.0.0.1:${port}`,
      `HostKey ${file("host")}`,
      `AuthorizedKeysFile ${file("user.pub")}`,
      "PasswordAuthentication no",
      "KbdInteractiveAuthentication no",
      "StrictModes no",
      "PidFile none",
      "UsePAM yes",
    ];
    writeFileSync(file("sshd_config"), settings.join("\n"));
    writeFileSync(file("known_hosts"), `[127.0.0.1]:${port} ${readFileSync(file("host.pub"))}`);
    if (process.getuid() === 0) mkdirSync("/run/sshd", { recursive: true });
    const started = [spawn("/usr/sbin/sshd", ["-D", "-f", file("sshd_config")], { stdio: "inherit" })];
    await expect.poll(() => isOpen(port)).toBe(true);

    await use(async (target) => {
      const local = await freePort();
      const options = ["BatchMode=yes", "IdentitiesOnly=yes", `UserKnownHostsFile=${file("known_hosts")}`];
      const args = [
        "-F",
        "none",
        "-i",
        file("user"),
        ...options.flatMap((option) => ["-o", option]),
        "-p",
        port,
      ];
      const tunnel = ["-N", "-L", `${local}:${target}`, `${userInfo().username}@127.0.0.1`];
      started.push(spawn("ssh", [...args, ...tunnel], { stdio: "ignore" }));
      await expect.poll(() => isOpen(local)).toBe(true);
      return local;
    });
    for (const child of started) child.kill();
  },

  /** An HTTPS proxy at `origin`, which forwards to the port in `target`. */
  reverseProxy: async ({ easel }, use) => {
    const [key, cert] = [join(easel.root, "tls.key"), join(easel.root, "tls.crt")];
    const subject = ["-subj", "/CN=box.test", "-keyout", key, "-out", cert];
    execFileSync("openssl", ["req", "-x509", "-newkey", "rsa:2048", "-nodes", ...subject], {
      stdio: "ignore",
    });
    const proxy = {};
    const sockets = [];
    const server = createSecureServer({ key: readFileSync(key), cert: readFileSync(cert) }, (from, to) => {
      const { method, headers, url: path } = from;
      const onward = request({ host: "127.0.0.1", port: proxy.target, method, headers, path }, (answer) =>
        answer.pipe(to.writeHead(answer.statusCode, answer.headers)),
      );
      from.pipe(onward.on("error", () => to.writeHead(502).end()));
    }).on("upgrade", ({ url, headers }, socket) => {
      const onward = connect(proxy.target, "127.0.0.1").on("error", () => socket.destroy());
      const lines = Object.entries(headers).map(([name, value]) => `${name}: ${value}\r\n`);
      onward.write(`GET ${url} HTTP/1.1\r\n${lines.join("")}\r\n`);
      sockets.push(socket.on("error", () => onward.destroy()));
      socket.pipe(onward).pipe(socket);
    });
    await once(server.listen(0, "127.0.0.1"), "listening");
    proxy.origin = `https://box.test:${server.address().port}`;
    await use(proxy);
    for (const socket of sockets) socket.destroy();
    server.close().closeAllConnections();
  },
});
