import assert from "node:assert/strict";
import { createHmac } from "node:crypto";
import { test } from "node:test";
import type { Clock } from "../src/clock.ts";
import { Dispatcher } from "../src/dispatcher.ts";
import type { Policy } from "../src/types.ts";

function steppedClock() {
  let time = 0;
  const timers = new Set<{ at: number; callback: () => void }>();
  const clock: Clock = {
    now: () => time,
    after(ms, callback) {
      const timer = { at: time + ms, callback };
      timers.add(timer);
      return () => timers.delete(timer);
    },
  };
  async function advance(ms: number): Promise<void> {
    const end = time + ms;
    for (;;) {
      await new Promise((resolve) => setImmediate(resolve));
      const [next] = [...timers].sort((a, b) => a.at - b.at);
      if (!next || next.at > end) break;
      timers.delete(next);
      time = next.at;
      next.callback();
    }
    time = end;
  }
  return { clock, advance };
}

/** A dispatcher whose secret store takes 50 ms to answer and can be switched off. */
function withSlowStore() {
  const { clock, advance } = steppedClock();
  const store = { up: true, lookups: [] as string[] };
  const receiver = { status: 200, signed: [] as boolean[] };
  const delivered: string[] = [];
  const relay = new Dispatcher({
    clock,
    secrets: async (name) => {
      store.lookups.push(name);
      await new Promise<void>((resolve) => clock.after(50, resolve));
      if (!store.up) throw new Error("store timed out");
      return "key";
    },
    transport: async ({ headers, body }) => {
      const hmac = createHmac("sha256", "key").update(`${headers["relay-timestamp"]}.${body}`);
      receiver.signed.push(headers["relay-signature"] === `v1=${hmac.digest("hex")}`);
      return { status: receiver.status };
    },
  });
  relay.notices.on("delivered", ({ subscription }) => delivered.push(subscription));
  const add = (id: string, secret: string, policy: Partial<Policy> = {}) =>
    relay.subscribe({ id, url: `https://${id}.example/`, topics: [id, "all"], secret, policy });
  return { relay, advance, store, receiver, delivered, add };
}

test("the event caught by a store outage is delivered on a retry", async () => {
  const { relay, advance, store, receiver, delivered, add } = withSlowStore();
  add("depot", "D");
  store.up = false;
  relay.publish("depot");
  await advance(2000);
  store.up = true;
  await advance(60_000);
  assert.deepEqual(delivered, ["depot"]);
  assert.deepEqual(receiver.signed, [true]);
});

test("events published after a long store outage are delivered", async () => {
  const { relay, advance, store, receiver, delivered, add } = withSlowStore();
  add("depot", "D", { retries: 0 });
  store.up = false;
  relay.publish("depot");
  await advance(60_000);
  store.up = true;
  relay.publish("depot");
  await advance(60_000);
  assert.deepEqual(delivered, ["depot"]);
  assert.deepEqual(receiver.signed, [true]);
});

test("subscriptions with one secret recover through one shared lookup", async () => {
  const { relay, advance, store, delivered, add } = withSlowStore();
  for (const id of ["east", "north", "west"]) add(id, "SHARED");
  store.up = false;
  relay.publish("all");
  await advance(500);
  store.up = true;
  store.lookups.length = 0;
  await advance(60_000);
  assert.deepEqual(delivered.sort(), ["east", "north", "west"]);
  assert.deepEqual(store.lookups, ["SHARED"]);
});

test("a fetched secret is kept through later events and receiver errors", async () => {
  const { relay, advance, store, receiver, add } = withSlowStore();
  add("depot", "D");
  for (const status of [200, 500, 200]) {
    receiver.status = status;
    relay.publish("depot");
    await advance(3_600_000);
  }
  assert.equal(receiver.signed.length, 6);
  assert.deepEqual(store.lookups, ["D"]);
});

test("one failed lookup does not cost other subscriptions their secrets", async () => {
  const { relay, advance, store, delivered, add } = withSlowStore();
  add("depot", "D");
  add("mill", "M");
  relay.publish("depot");
  await advance(1000);
  store.up = false;
  relay.publish("mill");
  await advance(60_000);
  relay.publish("depot");
  await advance(60_000);
  assert.deepEqual(delivered, ["depot", "depot"]);
});
