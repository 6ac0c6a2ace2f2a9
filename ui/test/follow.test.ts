import assert from "node:assert/strict";
import { test } from "node:test";
import { Follower } from "../src/overview/follow";

const row = (id: string, project = "shop", requested = false) => ({
  id,
  address: id,
  name: id,
  project,
  requested,
});
const on = (id: string, isRead = false) => ({ id, project: "shop", isRead });

test("a tab stays while its session runs, and on those that ran beside it", () => {
  const follower = new Follower();
  assert.equal(follower.next([row("a")], on("a"), true), undefined);
  assert.equal(follower.next([row("a"), row("b")], on("a"), true), undefined);
  assert.equal(follower.next([row("b")], on("a"), true), undefined);
});

test("once its session has ended it goes to a new one, and only the front tab to another project", () => {
  const follower = new Follower();
  follower.next([row("a")], on("a"), false);
  assert.equal(follower.next([row("x", "blog")], on("a"), false), undefined);
  assert.equal(follower.next([row("x", "blog")], on("a"), true)?.id, "x");
  assert.equal(follower.next([row("x", "blog"), row("c")], on("a"), true)?.id, "c");
});

test("a session that is being read is left only for one that the user starts", () => {
  const follower = new Follower();
  follower.next([], on("a", true), true);
  assert.equal(follower.next([row("b")], on("a", true), true), undefined);
  assert.equal(follower.next([row("b"), row("r", "blog", true)], on("a", true), true)?.id, "r");
  assert.equal(follower.next([row("b"), row("r", "blog", true)], on("a", true), true), undefined);
});
