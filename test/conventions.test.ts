import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import glob from "fast-glob";
import { expect, test } from "vitest";
import { packageRoot } from "../src/base/paths.ts";
import { LONG_TEST_FILES } from "./rig/sequencer.ts";

// `fc.assert` returns a promise. Without `await`, the test passes before the property has been checked.
test("every fast-check assertion is awaited", () => {
  const calls = glob
    .sync("{src,instruments,sandboxes,toolchains,benchmarks,test}/**/*.test.ts", { cwd: packageRoot })
    .flatMap((file) =>
      [...readFileSync(join(packageRoot, file), "utf8").matchAll(/(await )?fc\.assert\(/g)].map(
        ([, keyword]) => ({ file, isAwaited: keyword !== undefined }),
      ),
    );
  expect(calls.length).toBeGreaterThan(30);
  expect(calls.filter(({ isAwaited }) => !isAwaited)).toEqual([]);
});

test("every test file that is listed as long exists", () => {
  expect(LONG_TEST_FILES.filter((file) => !existsSync(join(packageRoot, file)))).toEqual([]);
});
