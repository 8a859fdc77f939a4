import assert from "node:assert/strict";
import { test } from "node:test";
import { verify } from "../src/signing.ts";
import { setUp } from "./support.ts";

test("an event goes once to each matching subscription", async () => {
  const { relay, sent, subscribe } = setUp();
  subscribe("shop", {}, ["order.*", "*.paid"]);
  subscribe("crm", {}, ["user.#"]);
  relay.publish("order.paid");
  await relay.drain();
  assert.deepEqual(sent.map(({ url }) => url), ["https://shop.example/hook"]);
});

test("requests are signed with the subscription's secret", async () => {
  const { relay, sent, subscribe } = setUp();
  subscribe("shop");
  relay.publish("order.paid", { total: 12 });
  await relay.drain();
  assert.equal(verify("shop-value", sent[0]), true);
  assert.equal(verify("shop-value", { ...sent[0], body: "{}" }), false);
});

test("a rotated secret signs the next request", async () => {
  let secret = "old";
  const { relay, sent, subscribe } = setUp([], { secrets: async () => secret });
  subscribe("shop");
  relay.publish("order.paid");
  await relay.drain();
  secret = "new";
  relay.rotate("shop");
  relay.publish("order.paid");
  await relay.drain();
  assert.deepEqual(sent.map((request) => verify("new", request)), [false, true]);
});

test("unsubscribing discards what is waiting", async () => {
  const { clock, relay, sent, subscribe } = setUp([{ status: 503 }]);
  subscribe("shop");
  relay.publish("order.paid");
  relay.publish("order.sent");
  await clock.advance(10);
  relay.unsubscribe("shop");
  await clock.advance(60_000);
  assert.equal(sent.length, 1);
});

test("a subscription with a full backlog is dropped", () => {
  const { relay, subscribe } = setUp();
  const dropped: unknown[] = [];
  relay.notices.on("dropped", (notice) => dropped.push(notice));
  subscribe("shop", { maxBacklog: 2 });
  for (let n = 0; n < 3; n++) relay.publish("order.paid");
  assert.deepEqual(dropped, [{ subscription: "shop", backlog: 2 }]);
  assert.deepEqual(relay.subscriptions(), []);
});

test("bad subscriptions are refused", () => {
  const { subscribe } = setUp();
  subscribe("shop");
  assert.throws(() => subscribe("shop"), /already exists/);
  assert.throws(() => subscribe("crm", { retries: -1 }), /retries must be/);
  assert.throws(() => subscribe("erp", {}, []), /at least one topic/);
});
