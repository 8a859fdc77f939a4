import { expect, test } from "vitest";
import { FAULTS } from "./faults/plan.ts";
import { faultRun } from "./faults/run.ts";

// Only root can start an engine to restart.
test.runIf(process.getuid?.() === 0)(
  "a run that meets every kind of fault ends with a clean run's grades, and leaves nothing behind",
  async () => {
    const { problems, struck, grades } = await faultRun({ episodes: 16, seed: 1, log() {} });
    expect(problems).toEqual([]);
    expect(new Set(struck)).toEqual(new Set(FAULTS));
    expect(grades).toHaveLength(16);
    expect(new Set(grades.map(({ cause }) => cause))).toEqual(
      new Set([undefined, "gate:build", "gate:test"]),
    );
  },
);
