import assert from "node:assert/strict";
import { test } from "node:test";
import { Semaphore } from "../src/semaphore.ts";
import { ManualClock, setUp } from "./support.ts";

test("retries back off and later events wait their turn", async () => {
  const { clock, relay, sent, subscribe } = setUp([{ status: 500 }, { status: 503 }]);
  subscribe("shop");
  relay.publish("order.paid");
  relay.publish("order.sent");
  await clock.advance(10_000);
  assert.deepEqual(sent.map(({ at }) => at), [0, 1000, 3000, 3000]);
  assert.deepEqual(sent.map(({ ids }) => ids), [[1], [1], [1], [2]]);
});

test("Retry-After replaces the backoff", async () => {
  const { clock, relay, sent, subscribe } = setUp([{ status: 429, headers: { "retry-after": "7" } }]);
  subscribe("shop");
  relay.publish("order.paid");
  await clock.advance(10_000);
  assert.deepEqual(sent.map(({ at }) => at), [0, 7000]);
});

test("a client error is not retried", async () => {
  const { clock, relay, subscribe } = setUp([{ status: 404 }]);
  const failures: unknown[] = [];
  relay.notices.on("failed", ({ attempts, reason }) => failures.push([attempts, reason]));
  subscribe("shop");
  relay.publish("order.paid");
  await clock.advance(10_000);
  assert.deepEqual(failures, [[1, "HTTP 404"]]);
});

test("a batch leaves when it is full or has lingered", async () => {
  const { clock, relay, sent, subscribe } = setUp();
  subscribe("shop", { batchSize: 2, lingerMs: 200 });
  for (let n = 0; n < 3; n++) relay.publish("order.paid");
  await clock.advance(1000);
  assert.deepEqual(sent.map(({ at, ids }) => [at, ids]), [[0, [1, 2]], [200, [3]]]);
});

test("the rate limit allows a burst and then spaces requests", async () => {
  const { clock, relay, sent, subscribe } = setUp();
  subscribe("shop", { perSecond: 2 });
  for (let n = 0; n < 4; n++) relay.publish("order.paid");
  await clock.advance(5000);
  assert.deepEqual(sent.map(({ at }) => at), [0, 0, 500, 1000]);
});

test("a semaphore lets waiters in one by one", async () => {
  const clock = new ManualClock();
  const gate = new Semaphore(1);
  const entered: string[] = [];
  for (const name of ["a", "b", "c"]) void gate.acquire().then(() => entered.push(name));
  await clock.advance(0);
  assert.deepEqual(entered, ["a"]);
  gate.release();
  await clock.advance(0);
  assert.deepEqual(entered, ["a", "b"]);
});
