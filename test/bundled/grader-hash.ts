import { readFileSync } from "node:fs";
import { join } from "node:path";
import { fingerprint } from "../../src/base/hash.ts";
import { packageRoot } from "../../src/base/paths.ts";
import { hashSource } from "./source-hash.ts";

/** The code that decides a grade or a verdict, in parts, so that a change invalidates only the tasks that use it. */
const GRADER_FILES = {
  common: [
    "instruments/agentic.ts",
    "src/run/validate.ts",
    "src/task/baseline-checks.ts",
    "src/task/gate-commands.ts",
    "src/task/gate-tools.ts",
    "src/task/gates.ts",
    "src/task/grading.ts",
    "src/task/layer.ts",
    "src/task/leaks.ts",
    "src/task/patch.ts",
    "src/task/run-tests.ts",
    "src/task/take-patch.ts",
    // A toolchain's own report parser is in the toolchain's hash. These are shared.
    "toolchains/javascript.ts",
    "toolchains/junit.ts",
  ],
  fix: ["instruments/agentic-fix.ts", "src/task/grade-fix.ts"],
  product: ["instruments/product.ts", "src/task/grade-product.ts"],
  reply: [
    "instruments/coding-suite/answer.ts",
    "instruments/coding-suite/code-blocks.ts",
    "instruments/coding-suite/fix-task.ts",
  ],
  customGates: [
    "src/task/gate-database.ts",
    "src/task/gate-expect.ts",
    "src/task/gate-html.ts",
    "src/task/gate-http.ts",
    "src/task/gate-random.ts",
    "src/task/gate-reply.ts",
    "src/task/gate-server.ts",
    "src/task/sqlite-file.ts",
  ],
};

export type GraderPart = keyof typeof GRADER_FILES;

const fileHashes = new Map<string, string>();

const hashFile = (file: string) =>
  fileHashes.getOrInsertComputed(file, () => hashSource(readFileSync(join(packageRoot, file), "utf8")));

export function hashGrader(parts: GraderPart[]): string {
  return fingerprint(parts.flatMap((part) => GRADER_FILES[part].map(hashFile)).sort());
}
