import { relative } from "node:path";
import { BaseSequencer, type TestSpecification } from "vitest/node";

/** A new machine has no durations from an earlier run, and a long file that starts last leaves a CPU idle. */
export const LONG_TEST_FILES = [
  "test/kubernetes.sandbox.test.ts",
  "test/bundled/sample.sandbox.test.ts",
  "src/generate/project/project.sandbox.test.ts",
  "sandboxes/bubblewrap/runtimes.sandbox.test.ts",
  "test/real-servers.server.test.ts",
  "test/sweep.server.test.ts",
  "test/measurements.server.test.ts",
  "test/installed.sandbox.test.ts",
  "src/generate/import/polyglot/polyglot.sandbox.test.ts",
  "benchmarks/faults.sandbox.test.ts",
  "instruments/needle/needle.test.ts",
];

export class LongFirstSequencer extends BaseSequencer {
  override async sort(specifications: TestSpecification[]): Promise<TestSpecification[]> {
    const getRank = ({ moduleId }: TestSpecification) => {
      const index = LONG_TEST_FILES.indexOf(relative(this.ctx.config.root, moduleId));
      return index < 0 ? LONG_TEST_FILES.length : index;
    };
    return (await super.sort(specifications)).toSorted((a, b) => getRank(a) - getRank(b));
  }
}
