// Several sessions behind one port.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import { connect } from "node:net";
import { binary, expect, test } from "./easel.js";

const button = (label) => ({ type: "button", label, action: "go" });

test("a click outlasts the end of the port's holder, and of its own session", async ({
  easel,
  other,
  page,
}) => {
  const held = await other.render("s", button("Holder"));
  const { page: link } = await easel.show("s", button("Go"));
  expect(new URL(link).port).toBe(new URL(held.page).port);
  await expect(page.getByRole("button", { name: "Go" })).toBeVisible();

  await other.kill();
  await page.getByRole("button", { name: "Go" }).click();
  expect(await easel.wait()).toContain('[canvas: go] "Go"');

  // The other then takes the port, and shows this session as it was left.
  await other.call("read_ui");
  await easel.kill();
  await expect(() => page.goto(link.split("#")[0])).toPass();
  await page.getByRole("textbox", { name: "Message" }).fill("Are you back?");
  await page.keyboard.press("Enter");
  expect(await easel.wait()).toBe("Are you back?");
});

test("the agent's link opens its own session and no other", async ({ easel, other, page }) => {
  const theirs = (await other.render("s", button("Theirs"))).page;
  const ours = (await easel.render("s", button("Ours"))).page;
  await page.goto(theirs.slice(0, -26) + ours.slice(-26));
  await expect(page.getByRole("main")).toContainText("does not open the session");
  await page.goto(theirs.slice(0, -26) + (await easel.ownerLink()).slice(-26));
  await expect(page.getByRole("button", { name: "Theirs" })).toBeVisible();
});

/** The bits of a WebSocket frame's first byte that say what it is, and their value in one that closes. */
const [OPCODE, CLOSE] = [0xf, 0x8];

test("a tab shows no token to whoever takes the port, even one who passes it on to Easel", async ({
  easel,
  page,
}) => {
  await easel.render("s", button("Go"));
  const link = new URL(await easel.ownerLink());
  await page.goto(link.href);
  await expect(page.getByRole("button", { name: "Go" })).toBeVisible();
  await easel.kill();

  let moved;
  let [relayed, sent] = [0, 0];
  const sockets = [];
  const stranger = createServer().on("upgrade", (request, socket) => {
    sockets.push(socket.on("error", () => {}));
    if (!moved) return socket.destroy();
    const easelSide = connect(moved, "127.0.0.1").on("error", () => {});
    const headers = Object.entries(request.headers).map(([name, value]) => `${name}: ${value}\r\n`);
    easelSide.write(`GET ${request.url} HTTP/1.1\r\n${headers.join("")}\r\n`);
    socket.pipe(easelSide).pipe(socket);
    socket.on("data", (frame) => (frame[0] & OPCODE) !== CLOSE && sent++).once("close", () => relayed++);
  });
  await once(stranger.listen(link.port, "127.0.0.1"), "listening");
  await page.evaluate(
    (token) => {
      // A viewer's token outlasts the move, so it is the harder case.
      const saved = JSON.parse(sessionStorage["easel:token"]);
      localStorage["easel:token"] = JSON.stringify({ ...saved, token, owner: false });
    },
    (await easel.render("s", button("Go"))).page.slice(-26),
  );
  moved = new URL(await easel.ownerLink()).port;
  expect(moved).not.toBe(link.port);

  await expect.poll(() => relayed).toBeGreaterThan(1);
  expect(sent).toBe(0);
  for (const socket of sockets) socket.destroy();
  stranger.close();
});

test("a holder that is suspended hands the port on", async ({ easel, other, page }) => {
  const holder = spawn(binary, ["serve"], { cwd: other.project, env: other.env });
  await once(holder.stderr, "data");
  await easel.show("s", button("Go"));
  holder.kill("SIGTSTP");
  const state = () => execFileSync("ps", ["-o", "stat=", "-p", `${holder.pid}`], { encoding: "utf8" });
  await expect.poll(state).toMatch(/^T/);
  await page.getByRole("button", { name: "Go" }).click();
  expect(await easel.wait()).toContain("[canvas: go]");
  holder.kill("SIGCONT");
  holder.kill("SIGTERM");
  expect(await once(holder, "exit")).toEqual([0, null]);
});
