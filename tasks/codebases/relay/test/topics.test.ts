import assert from "node:assert/strict";
import { test } from "node:test";
import { checkPattern, checkTopic, matches } from "../src/topics.ts";

test("a star stands for exactly one word", () => {
  assert.equal(matches("order.*", "order.paid"), true);
  assert.equal(matches("order.*", "order"), false);
  assert.equal(matches("order.*", "order.item.added"), false);
});

test("a final hash stands for any number of words", () => {
  assert.equal(matches("order.#", "order"), true);
  assert.equal(matches("order.#", "order.item.added"), true);
  assert.equal(matches("order.#", "user.created"), false);
});

test("malformed topics and patterns are refused", () => {
  assert.throws(() => checkTopic("order.*"), /Invalid topic/);
  assert.throws(() => checkPattern("#.paid"), /Invalid pattern/);
});
