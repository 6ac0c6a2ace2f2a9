import assert from "node:assert/strict";
import { test } from "node:test";
import { type DraftPath, Drafts } from "../src/session/drafts";
import { browser } from "./browser";

const name: DraftPath = ["release", "0", "name"];
const notes: DraftPath = ["review", "0", "notes"];

test("the drafts of two tabs survive a reload, in their own session only", () => {
  const { transport } = browser();
  const [one, two] = [new Drafts("s1", transport), new Drafts("s1", transport)];
  one.set(name, { value: "spring" });
  two.set(notes, { value: ["eu"] });
  const reloaded = new Drafts("s1", transport);
  assert.deepEqual([reloaded.get(name), reloaded.get(notes)], [{ value: "spring" }, { value: ["eu"] }]);
  assert.equal(new Drafts("s2", transport).get(name), undefined);
});

test("closing a surface forgets its drafts and no others", () => {
  const { transport } = browser();
  const drafts = new Drafts("s1", transport);
  for (const path of [name, notes]) drafts.set(path, { value: "x" });
  drafts.prune(new Map([["review", {}]]));
  for (const each of [drafts, new Drafts("s1", transport)]) {
    assert.deepEqual([each.get(name), each.get(notes)], [undefined, { value: "x" }]);
  }
});

test("a server that comes back is told the start of each draft, and nothing of one that was submitted", () => {
  const { transport, line } = browser();
  const drafts = new Drafts("s1", transport);
  line.online = false;
  drafts.set(name, { value: "spring", answered: "Name" });
  drafts.set(notes, { value: `a${"😀".repeat(3000)}` });
  line.online = true;
  drafts.reportAll();
  assert.deepEqual(
    line.sent.map(({ value }) => value),
    [undefined, `a${"😀".repeat(1999)}\ufffd…`],
  );
});

test("a draft that does not fit in storage stays on the page, and costs no other", () => {
  const { transport, localStorage } = browser();
  localStorage.quota = 200;
  const drafts = new Drafts("s1", transport);
  const long = { value: "x".repeat(300) };
  drafts.set(name, { value: "spring" });
  drafts.set(notes, { value: "x" });
  drafts.set(notes, long);
  assert.deepEqual(drafts.get(notes), long);
  const reloaded = new Drafts("s1", transport);
  assert.deepEqual([reloaded.get(name), reloaded.get(notes)], [{ value: "spring" }, undefined]);
});
