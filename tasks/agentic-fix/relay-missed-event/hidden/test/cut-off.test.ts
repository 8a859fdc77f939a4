import assert from "node:assert/strict";
import { test } from "node:test";
import { Dispatcher } from "../src/dispatcher.ts";

/** Subscribes `ids` in order. One that starts with "full" has room for a single event. */
function withSubscribers(...ids: string[]) {
  const received: Record<string, number[]> = {};
  const dropped: string[] = [];
  const relay = new Dispatcher({
    clock: { now: () => 0, after: () => () => {} },
    secrets: async () => "key",
    transport: async ({ url, body }) => {
      const id = new URL(url).pathname.slice(1);
      for (const event of JSON.parse(body).events) (received[id] ??= []).push(event.id);
      return { status: 200 };
    },
  });
  relay.notices.on("dropped", ({ subscription }) => dropped.push(subscription));
  for (const id of ids) {
    const policy = { maxBacklog: id.startsWith("full") ? 1 : 100 };
    relay.subscribe({ id, url: `https://hooks.example/${id}`, topics: ["#"], secret: "S", policy });
  }
  async function publish(count: number): Promise<void> {
    for (let n = 0; n < count; n++) relay.publish("stock.low");
    await new Promise((resolve) => setImmediate(resolve));
  }
  return { relay, received, dropped, publish };
}

test("the neighbours of a dropped subscription get every event", async () => {
  const { received, dropped, publish } = withSubscribers("before", "full", "after", "last");
  await publish(3);
  assert.deepEqual(received, { before: [1, 2, 3], after: [1, 2, 3], last: [1, 2, 3] });
  assert.deepEqual(dropped, ["full"]);
});

test("one event can drop several subscriptions in a row", async () => {
  const { relay, received, dropped, publish } = withSubscribers("full-a", "full-b", "full-c", "ok");
  await publish(2);
  assert.deepEqual(dropped.sort(), ["full-a", "full-b", "full-c"]);
  assert.deepEqual(relay.subscriptions(), ["ok"]);
  assert.deepEqual(received, { ok: [1, 2] });
});

test("a later subscription that a listener ends gets no request", async () => {
  const { relay, received, publish } = withSubscribers("full", "ok", "sibling", "last");
  relay.notices.on("dropped", () => relay.unsubscribe("sibling"));
  await publish(3);
  assert.deepEqual(received, { ok: [1, 2, 3], last: [1, 2, 3] });
});

test("ending earlier subscriptions from a listener skips and repeats nothing", async () => {
  const { relay, received, publish } = withSubscribers("one", "two", "ok", "full", "next", "last");
  relay.notices.on("dropped", () => {
    relay.unsubscribe("one");
    relay.unsubscribe("two");
  });
  await publish(3);
  assert.deepEqual(received, { ok: [1, 2, 3], next: [1, 2, 3], last: [1, 2, 3] });
});

test("a subscription replaced by a listener gets nothing at its old address", async () => {
  const { relay, received, publish } = withSubscribers("full", "ok", "moving");
  relay.notices.on("dropped", () => {
    relay.unsubscribe("moving");
    relay.subscribe({ id: "moving", url: "https://hooks.example/new", topics: ["#"], secret: "S" });
  });
  await publish(3);
  assert.equal(received.moving, undefined);
  assert.equal(received.new.at(-1), 3);
});

test("a drop is announced before publish returns", () => {
  const { relay, dropped } = withSubscribers("full");
  relay.publish("stock.low");
  relay.publish("stock.low");
  assert.deepEqual(dropped, ["full"]);
  assert.deepEqual(relay.subscriptions(), []);
});

test("listeners that follow a once listener all run in order", async () => {
  const { relay, publish } = withSubscribers("full");
  const calls: string[] = [];
  relay.notices.once("dropped", () => calls.push("first"));
  relay.notices.once("dropped", () => calls.push("second"));
  relay.notices.on("dropped", () => calls.push("third"));
  await publish(2);
  assert.deepEqual(calls, ["first", "second", "third"]);
});

test("a listener that removes itself does not silence the next", async () => {
  const { relay, publish } = withSubscribers("ok");
  const calls: string[] = [];
  const off = relay.notices.on("delivered", () => {
    calls.push("leaver");
    off();
  });
  relay.notices.on("delivered", () => calls.push("stayer"));
  await publish(2);
  assert.deepEqual(calls, ["leaver", "stayer", "stayer"]);
});
