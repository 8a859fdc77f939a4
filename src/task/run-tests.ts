import { packTree, upload } from "../../sandboxes/files.ts";
import type { Sandbox } from "../../sandboxes/sandbox.ts";
import { shellQuote } from "../base/text.ts";
import { filterTree, type Tree, textFile } from "../base/tree.ts";
import { random } from "./gate-random.ts";
import { runCommand } from "./gate-tools.ts";
import type { Task } from "./task.ts";

export type TestRun = {
  /** A test that is reported twice, once not as passed, is not among these. */
  passed: Set<string>;
  failed: Set<string>;
  /** How many of the always-failing tests that were added were truthfully reported. 0 if the exit code was. */
  failedCanaries: number;
  log: string;
};

/** It sorts last. In a random place, it would run only now and then beside an optional test that ends the process. */
const randomName = () => `zz${random.word(12)}`;

/**
 * Code under test can print whatever report it likes, and can read the tests' names to do so.
 * It cannot tell from a name that the test always fails, so each run adds such canaries.
 */
export async function runTests(
  task: Pick<Task, "toolchain" | "gateSeconds" | "optionalTests">,
  sandbox: Sandbox,
  files: Tree,
): Promise<TestRun> {
  const { toolchain } = task;
  const tests = [...filterTree(files, (path, { kind }) => kind !== "link" && toolchain.isTestFile(path))];
  const canaries: string[] = [];
  const added = toolchain.addCanaries(
    tests.map(([path, { bytes }]) => ({ path, text: bytes.toString() })),
    () => canaries[canaries.push(randomName()) - 1] as string,
  );
  const withCanaries: Tree = new Map(added.map(({ path, text }) => [path, textFile(text)]));
  await upload(sandbox, withCanaries);
  const { exitCode, output } = await runCommand(task, sandbox, toolchain.test);
  // A later gate finds the files as they were. The tests may have wrecked the workspace, so this may fail.
  await sandbox.exec(`rm -f -- ${added.map(({ path }) => shellQuote(path)).join(" ")}; tar -xmf -`, {
    input: await packTree(filterTree(files, (path) => withCanaries.has(path))),
  });

  const { results, log } = toolchain.parseReport(output);
  const isCanary = (text: string) => canaries.some((name) => text.includes(name));
  const named = (...statuses: string[]) =>
    new Set(results.filter(({ status }) => statuses.includes(status)).map(({ name }) => name));
  const [passed, failed, notPassed] = [named("passed"), named("failed"), named("failed", "skipped")];
  const truthful = [...failed].filter((name) => isCanary(name) && !passed.has(name));
  const optional = new Set(task.optionalTests);
  const counts = (name: string) => !isCanary(name) && !optional.has(name);
  return {
    passed: new Set([...passed].filter((name) => counts(name) && !notPassed.has(name))),
    failed: new Set([...failed].filter(counts)),
    failedCanaries: exitCode === 0 ? 0 : truthful.length,
    log: log
      .split("\n")
      .filter((line) => !isCanary(line))
      .join("\n"),
  };
}
