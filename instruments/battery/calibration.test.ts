import { join } from "node:path";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { mean } from "../../src/stats/estimate.ts";
import { scratchFolder } from "../../test/rig/bench.ts";
import { calibrationOf, constantError, ranked, readSamples } from "./calibration.ts";
import { readQuestions } from "./items.ts";
import { options } from "./options.ts";

test("error, spread and bias are as worked out, and an unreadable verdict is a whole miss", () => {
  const graded = [
    { id: "a", reference: 6, scores: [4, 6, 10] },
    { id: "b", reference: 2, scores: [null, 4, null] },
  ];
  expect(calibrationOf(graded)).toEqual({ error: 28 / 6, spread: 4, bias: 1, unreadable: 2 });
});

test("of two judges equally far from the reference, the steadier ranks first", () => {
  const judge = (name: string, scores: number[]) => ({
    name,
    ...calibrationOf([{ id: "a", reference: 5, scores }]),
  });
  expect(ranked([judge("erratic", [4, 6]), judge("steady", [6, 6])]).map(({ name }) => name)).toEqual([
    "steady",
    "erratic",
  ]);
});

test("the constant error is the least that any constant score has", async () => {
  await fc.assert(
    fc.property(fc.array(fc.nat(10), { minLength: 1 }), (scores) => {
      const errors = scores.map((constant) => mean(scores.map((score) => Math.abs(score - constant))));
      expect(constantError(scores.map((score) => ({ score })))).toBeCloseTo(Math.min(...errors));
    }),
    { seed: 1 },
  );
});

test("a sample's score may be in quotes, but a blank one is never a 0", () => {
  const questions = readQuestions(undefined, options.parse({}));
  function read(score: unknown) {
    const line = JSON.stringify({ id: "a", item: "ferry-notice", answer: "The 16:20.", score });
    return readSamples(join(scratchFolder({ "s.jsonl": line }), "s.jsonl"), questions)[0]?.score;
  }
  expect(read("7.5")).toBe(7.5);
  for (const score of ["", null, "N/A", "11"]) expect(() => read(score)).toThrow(/s\.jsonl:1: score/);
});
