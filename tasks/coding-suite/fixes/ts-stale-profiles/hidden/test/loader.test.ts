import { expect, test } from "bun:test";
import { Loader } from "../src/loader";

const settle = () => new Promise((resolve) => setImmediate(resolve));

/** A loader whose loads end when the test says so. `get` returns a box that the outcome lands in. */
function setUp() {
  const loads: PromiseWithResolvers<string>[] = [];
  const loader = new Loader<string>(() => loads[loads.push(Promise.withResolvers()) - 1].promise);
  async function get(key = "ana") {
    const box = { outcome: "pending" };
    loader.get(key).then(
      (value) => (box.outcome = value),
      () => (box.outcome = "failed"),
    );
    await settle();
    return box;
  }
  async function end(index: number, value?: string) {
    if (value) loads[index].resolve(value);
    else loads[index].reject(new Error("no network"));
    await settle();
  }
  return { loader, loads, get, end };
}

test("calls share a load, and its value is remembered", async () => {
  const { loads, get, end } = setUp();
  const boxes = [await get(), await get()];
  await end(0, "old");
  expect([...boxes, await get()].map(({ outcome }) => outcome)).toEqual(["old", "old", "old"]);
  expect(loads.length).toBe(1);
});

test("a failure is not remembered", async () => {
  const { get, end } = setUp();
  const first = await get();
  await end(0);
  const second = await get();
  await end(1, "new");
  expect([first.outcome, second.outcome]).toEqual(["failed", "new"]);
});

test("a load from before invalidation that ends last is not remembered", async () => {
  const { loader, get, end } = setUp();
  const early = await get();
  loader.invalidate("ana");
  await get();
  await end(1, "new");
  await end(0, "old");
  expect([early.outcome, (await get()).outcome]).toEqual(["old", "new"]);
});

for (const ending of ["old", undefined]) {
  test(`a load from before invalidation that ${ending ? "succeeds" : "fails"} leaves the new one alone`, async () => {
    const { loader, loads, get, end } = setUp();
    await get();
    loader.invalidate("ana");
    await get();
    await end(0, ending);
    const late = await get();
    await end(1, "new");
    expect([late.outcome, (await get()).outcome, loads.length]).toEqual(["new", "new", 2]);
  });
}

test("invalidation forgets one key only", async () => {
  const { loader, get, end } = setUp();
  await get("ana");
  await get("bo");
  await end(0, "old");
  loader.invalidate("ana");
  await end(1, "other");
  expect([(await get("ana")).outcome, (await get("bo")).outcome]).toEqual(["pending", "other"]);
});
