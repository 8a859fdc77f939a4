import { expect, test } from "vitest";
import { selectItems } from "./select.ts";

const items = Array.from({ length: 20 }, (_, index) => ({
  id: `t${index}`,
  groups: { toolchain: index < 5 ? "go" : "rust" },
}));
const idsOf = (settings, from = items) =>
  selectItems(from, { ids: [], seed: 42, ...settings }).map(({ id }) => id);

test("a sample depends on the seed alone, and a larger one holds a smaller", () => {
  const five = idsOf({ limit: 5 });
  expect(five).toHaveLength(5);
  expect(idsOf({ limit: 5 }, items.toReversed()).toReversed()).toEqual(five);
  expect(idsOf({ limit: 9 })).toEqual(expect.arrayContaining(five));
  expect(idsOf({ limit: 5, seed: 1 })).not.toEqual(five);
});

test("names and toolchains narrow it, and unknown ones are refused", () => {
  expect(idsOf({ ids: ["t7", "t1", "t1"], toolchain: ["go"] })).toEqual(["t1"]);
  expect(() => idsOf({ ids: ["t99"] })).toThrow(/no item t99. Did you mean t9\? The items are: t0/);
  expect(() => idsOf({ toolchain: ["cobol"] })).toThrow("These items use: go, rust");
  expect(() => idsOf({ toolchain: ["go", "rsut"] })).toThrow("--toolchain rsut. Did you mean rust?");
  expect(idsOf({ toolchain: ["go", "python"] })).toHaveLength(5);
});
