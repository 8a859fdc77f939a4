import assert from "node:assert/strict";
import { test } from "node:test";
import type { Clock } from "../src/clock.ts";
import { Dispatcher } from "../src/dispatcher.ts";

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

/** A dispatcher whose receivers take 100 ms to answer and count their open requests. */
function withSlowHosts(maxPerHost: number, answer: (path: string) => number = () => 200) {
  const { clock, advance } = steppedClock();
  const open: Record<string, number> = {};
  const peak: Record<string, number> = {};
  const delivered: string[] = [];
  const relay = new Dispatcher({
    clock,
    maxPerHost,
    secrets: async () => "key",
    transport: async ({ url }) => {
      const { host, pathname } = new URL(url);
      open[host] = (open[host] ?? 0) + 1;
      peak[host] = Math.max(peak[host] ?? 0, open[host]);
      await new Promise<void>((resolve) => clock.after(100, resolve));
      open[host] -= 1;
      return { status: answer(pathname) };
    },
  });
  relay.notices.on("delivered", ({ subscription }) => delivered.push(subscription));
  function add(topic: string, count: number, host = "mill.example"): void {
    for (let n = 0; n < count; n++) {
      const id = `${topic}-${n}`;
      relay.subscribe({ id, url: `https://${host}/${id}`, topics: [topic], secret: "S" });
    }
  }
  return { relay, advance, peak, delivered, add };
}

test("a burst fills a host's places and no more", async () => {
  const { relay, advance, peak, delivered, add } = withSlowHosts(3);
  add("stock", 9);
  relay.publish("stock");
  await advance(300);
  assert.deepEqual(peak, { "mill.example": 3 });
  assert.equal(delivered.length, 9);
});

test("the host limit still holds after earlier bursts", async () => {
  const { relay, advance, peak, delivered, add } = withSlowHosts(2);
  add("stock", 5);
  for (let round = 1; round <= 3; round++) {
    relay.publish("stock");
    await advance(300);
    assert.equal(delivered.length, 5 * round);
    await advance(10_000);
  }
  assert.deepEqual(peak, { "mill.example": 2 });
});

test("a request that arrives during a burst waits for a place", async () => {
  const { relay, advance, peak, delivered, add } = withSlowHosts(2);
  add("stock", 6);
  add("price", 2);
  relay.publish("stock");
  await advance(150);
  relay.publish("price");
  await advance(250);
  assert.deepEqual(peak, { "mill.example": 2 });
  assert.equal(delivered.length, 8);
});

test("the host limit holds while subscriptions work through backlogs", async () => {
  const { relay, advance, peak, delivered, add } = withSlowHosts(1);
  add("stock", 3);
  for (let n = 0; n < 4; n++) relay.publish("stock");
  await advance(1200);
  assert.deepEqual(peak, { "mill.example": 1 });
  assert.equal(delivered.length, 12);
});

test("a busy host does not hold up another", async () => {
  const { relay, advance, peak, delivered, add } = withSlowHosts(1);
  add("stock", 4);
  add("price", 1, "farm.example");
  relay.publish("stock");
  relay.publish("price");
  await advance(100);
  assert.deepEqual(peak, { "mill.example": 1, "farm.example": 1 });
  assert.ok(delivered.includes("price-0"));
});

test("a broken request frees its place while it waits for a retry", async () => {
  const { relay, advance, peak, delivered, add } = withSlowHosts(1, (path) => {
    if (path === "/stock-0") throw new Error("socket hang up");
    return 200;
  });
  add("stock", 3);
  relay.publish("stock");
  await advance(300);
  assert.deepEqual(delivered.sort(), ["stock-1", "stock-2"]);
  assert.deepEqual(peak, { "mill.example": 1 });
});

test("unsubscribing a waiting delivery loses no place", async () => {
  const { relay, advance, peak, delivered, add } = withSlowHosts(1);
  add("stock", 3);
  relay.publish("stock");
  await advance(50);
  relay.unsubscribe("stock-1");
  await advance(150);
  assert.deepEqual(delivered.sort(), ["stock-0", "stock-2"]);
  assert.deepEqual(peak, { "mill.example": 1 });
});
