import assert from "node:assert/strict";
import { test } from "node:test";
import { Outbox } from "../src/session/outbox";

import { browser } from "./browser";

function offline() {
  const { line, transport, sessionStorage } = browser();
  line.online = false;
  const refusals: string[] = [];
  const reload = () => new Outbox("s1", transport, (_, reason) => refusals.push(reason));
  return { line, sessionStorage, refusals, reload, outbox: reload() };
}

const click = (outbox: Outbox, key: string, revision = 1) =>
  outbox.send({ type: "act", surface: "job", revision, key, sig: key }, key);
const say = (outbox: Outbox, text: string) => outbox.send({ type: "say", text }, text.slice(0, 5));
const summaries = (outbox: Outbox) => outbox.pending.value.map(({ summary }) => summary);

test("a request is sent again under its id, after a reload too, until it is answered", () => {
  const { outbox, line, reload } = offline();
  click(outbox, "Pause");
  say(outbox, "Why?");
  const ids = outbox.pending.value.map(({ id }) => id);
  line.online = true;
  const reloaded = reload();
  reloaded.flush();
  reloaded.takeReply(ids[0] as string);
  reload().flush();
  assert.deepEqual(
    line.sent.map(({ id }) => id),
    [...ids, ids[1]],
  );
});

test("the sender learns whether a request was taken, refused or cancelled", async () => {
  const { outbox, refusals, sessionStorage } = offline();
  const outcomes = ["a", "b", "c"].map((key) => click(outbox, key));
  const [a = "", b = "", c = ""] = outbox.pending.value.map(({ id }) => id);
  outbox.takeReply(a);
  outbox.takeReply(b, { code: "control_changed", message: "It changed." });
  outbox.cancel(c);
  assert.deepEqual(await Promise.all(outcomes), [true, false, false]);
  assert.deepEqual([refusals, sessionStorage.items.size], [["It changed."], 0]);
});

test("only a click that repeats the last one is merged, whatever revision it saw", () => {
  const { outbox } = offline();
  for (const key of ["Pause", "Resume", "Pause"]) click(outbox, key);
  click(outbox, "Pause", 2);
  say(outbox, "yes");
  say(outbox, "yes");
  assert.deepEqual(summaries(outbox), ["Pause", "Resume", "Pause", "yes", "yes"]);
});

test("what does not fit in storage is marked and still sent, and the rest survives a reload", () => {
  const { outbox, line, sessionStorage, reload } = offline();
  sessionStorage.quota = 1000;
  click(outbox, "Pause");
  say(outbox, "long ".repeat(200));
  click(outbox, "Resume");
  assert.deepEqual(
    outbox.pending.value.map(({ unsaved }) => unsaved),
    [false, true, false],
  );
  assert.deepEqual(summaries(reload()), ["Pause", "Resume"]);
  line.online = true;
  outbox.flush();
  assert.equal(line.sent.length, 3);
});

test("pictures that can be neither sent nor stored are handed back", async () => {
  const { outbox, sessionStorage, refusals } = offline();
  sessionStorage.quota = 1000;
  const images = [{ name: "a.png", data: "A".repeat(2000) }];
  const taken = outbox.send({ type: "prompt", text: "Look", images }, "Look");
  assert.deepEqual(summaries(outbox), []);
  assert.equal(await taken, false);
  assert.match(refusals.join(), /stays in the Message box/);
});

test("the limit on a message counts bytes", async () => {
  const { outbox, refusals } = offline();
  assert.equal(await say(outbox, "é".repeat(600_000)), false);
  assert.match(refusals.join(), /1 MiB at most/);
});
