import assert from "node:assert/strict";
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

/** Publishes `events` events and returns the time of each request that follows. */
async function requestTimes(policy: Partial<Policy>, status: number, events = 1) {
  const { clock, advance } = steppedClock();
  const times: number[] = [];
  const relay = new Dispatcher({
    clock,
    secrets: async () => "key",
    transport: async () => {
      times.push(clock.now());
      return { status };
    },
  });
  relay.subscribe({ id: "depot", url: "https://depot.example/", topics: ["#"], secret: "D", policy });
  for (let n = 0; n < events; n++) relay.publish("stock.low");
  await advance(60_000);
  return times;
}

test("zero retries means one attempt for each event", async () => {
  assert.deepEqual(await requestTimes({ retries: 0 }, 500, 2), [0, 0]);
});

test("zero backoff retries at once", async () => {
  assert.deepEqual(await requestTimes({ retries: 2, backoffMs: 0 }, 502), [0, 0, 0]);
});

test("zero linger sends a part-filled batch at once", async () => {
  assert.deepEqual(await requestTimes({ batchSize: 5, lingerMs: 0 }, 200), [0]);
});

test("a rate of zero sets no limit", async () => {
  assert.deepEqual(await requestTimes({ perSecond: 0 }, 200, 25), Array(25).fill(0));
});

test("settings that are left out keep their defaults", async () => {
  assert.deepEqual(await requestTimes({}, 500), [0, 1000, 3000, 7000]);
  assert.deepEqual(await requestTimes({ batchSize: 5 }, 200), [500]);
});
