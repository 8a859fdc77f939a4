import * as fc from "fast-check";
import { expect, test } from "vitest";
import { failureExcerpt, fenced } from "./excerpt.ts";

test("times, addresses, temporary paths and the order of tests make no difference", async () => {
  const go = (name: string, n: number) =>
    `    a_test.go:3: open /tmp/Test${n}/001/f: &{0xc000${n}10}\n--- FAIL: ${name} (0.${n}s)\n`;
  const rust = (name: string, n: number) =>
    `FAILED ${name}\nthread '${name}' (${n}) panicked at /workspace/t.rs:1:2:\n`;
  const bun = (name: string, n: number) =>
    `error: no\n(fail) ${name} [${n}.5ms]\n ${n} fail\nRan ${n} tests across 1 file.\n`;
  await fc.assert(
    fc.property(
      fc.constantFrom(go, rust, bun),
      fc.shuffledSubarray(["a", "b", "c"], { minLength: 3 }),
      fc.nat(),
      (print, names, n) => {
        const log = (order: string[], noise: number) => order.map((name) => print(name, noise)).join("");
        expect(failureExcerpt(log(names, n))).toBe(failureExcerpt(log(["a", "b", "c"], 7)));
      },
    ),
    { seed: 1 },
  );
  expect(failureExcerpt(go("TestA", 5))).toBe("    a_test.go:3: open <tmp>: &{0x…}\n--- FAIL: TestA");
});

test("any output stays within its length, prints safely, and cannot end its code block", async () => {
  const line = fc.oneof(
    fc.string({ unit: "binary" }),
    fc.constantFrom("FAILED a", "```", "\u001b[31m", "x".repeat(900)),
  );
  await fc.assert(
    fc.property(fc.array(line, { maxLength: 80, size: "max" }), (lines) => {
      const excerpt = failureExcerpt(lines.join("\n"), { maxCharacters: 500 });
      expect(excerpt.length).toBeLessThanOrEqual(502);
      expect(excerpt).not.toContain("\u001b");
      expect(excerpt).not.toContain(fenced(excerpt).split("\n")[0]);
    }),
    { seed: 1 },
  );
});
