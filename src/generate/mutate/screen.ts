import { execOrThrow, upload } from "../../../sandboxes/files.ts";
import { ResourceLimitError, type Sandbox, SandboxError } from "../../../sandboxes/sandbox.ts";
import type { Toolchain } from "../../../toolchains/toolchain.ts";
import { UsageError } from "../../base/errors.ts";
import { listSome } from "../../base/text.ts";
import { filterTree, type Tree } from "../../base/tree.ts";
import type { Context } from "../../run/instrument.ts";
import { execInTime } from "../../task/gate-commands.ts";
import { GateFailure } from "../../task/gates.ts";
import { shortNames } from "../../task/grading.ts";
import { runTests } from "../../task/run-tests.ts";
import { type Dropped, NO_CANARIES } from "../candidate.ts";
import { failureExcerpt } from "../excerpt.ts";
import { findRelease } from "../project/write-toolchain.ts";
import type { Subject } from "./subject.ts";

/** The tests that a bug fails, and what two runs of them printed. */
export type Caught = { failed: string[]; logs: [string, string] };

export type Screen = {
  /** How long the project's build and tests took. */
  seconds: number;
  /** The tests that fail with no bug, in a project from which credentials were removed. */
  optionalTests: string[];
  run(changed: Tree): Promise<Caught | Dropped>;
};

const MAX_SECONDS = 1800;
const HANGS = { dropped: "hangs or runs out of memory" };
const OUT_OF_MEMORY = /signal: (killed|9)|SIGKILL|\bKilled\b|out of memory|MemoryError|memory allocation of/i;

const warningsIn = (output: string) => output.match(/^warning\b/gm)?.length ?? 0;

async function build(sandbox: Sandbox, toolchain: Toolchain, seconds: number, onTimeout: () => Error) {
  const limits = { name: "the build", seconds, onTimeout };
  const { exitCode, output } = await execInTime(sandbox, toolchain.build, limits);
  return { exitCode, output: output.toString() };
}

/** Canaries go in the test files among `files`. Undefined if the tests hang. */
async function test(sandbox: Sandbox, settings: Parameters<typeof runTests>[0], files: Tree = new Map()) {
  const run = await runTests(settings, sandbox, files).catch((error) => {
    if (!(error instanceof GateFailure)) throw error;
  });
  await sandbox.killAll();
  return run ? { ...run, failed: [...run.failed].sort() } : undefined;
}

/** Set-up lets in a release that a lock file pins. That lacks a later commit's fix, but also lacks our bug. */
async function refuseRelease(sandbox: Sandbox, { releases, hasOwnSetup }: Subject, log: Context["log"]) {
  if (releases.length === 0) return;
  const found = String(await execOrThrow(sandbox, findRelease(releases))).trim();
  if (!found) return;
  const problem = `The dependencies hold a release of the project itself, in which a model could read the right code: ${found}.`;
  // The test runner may need it, so whoever has taken over the set-up decides.
  if (hasOwnSetup) return log(`Warning: ${problem}`);
  throw new UsageError(
    `${problem} Add a --setup that leaves it out or deletes it. With one that keeps it, this is only a warning.`,
  );
}

/** Twice, because tests that fail on what they left behind would seem to catch every bug. */
async function measure(sandbox: Sandbox, { name, files, toolchain, filteredPaths }: Subject) {
  const hasFilteredFiles = filteredPaths.length > 0;
  const filterNote = hasFilteredFiles
    ? ` Credentials were removed first, from: ${listSome(filteredPaths)}.`
    : "";
  const refuse = (problem: string, log = "") =>
    new UsageError(
      `${name} ${problem}. Bugs can only be put in a project whose tests pass in a sandbox, with no network. ` +
        `Fix that, or see --setup and --test.${filterNote}\n${failureExcerpt(log)}`.trimEnd(),
    );
  async function requirePass(when: string, optionalTests: string[], withCanaries?: Tree) {
    const run = await test(sandbox, { toolchain, gateSeconds: MAX_SECONDS, optionalTests }, withCanaries);
    if (!run) throw refuse(`has tests that still run after ${MAX_SECONDS} s${when}`);
    // The first run finds the tests that need a removed credential, unless one of them ends the test process.
    const mayFail = hasFilteredFiles && withCanaries && run.failedCanaries > 0;
    if (run.failed.length > 0 && !mayFail) throw refuse(`fails ${shortNames(run.failed)}${when}`, run.log);
    if (run.passed.size === 0) throw refuse(`has no test that ran${when}`, run.log);
    return run;
  }
  try {
    const started = Date.now();
    const built = await build(sandbox, toolchain, MAX_SECONDS, () =>
      refuse(`still builds after ${MAX_SECONDS} s`),
    );
    if (built.exitCode !== 0) throw refuse("does not build", built.output);
    const { passed, failed: optionalTests, failedCanaries } = await requirePass("", [], files);
    const seconds = (Date.now() - started) / 1000;
    if (failedCanaries === 0) throw new UsageError(NO_CANARIES);
    await requirePass(" on a second run", optionalTests);
    return { seconds, passed, optionalTests, warnings: warningsIn(built.output) };
  } catch (error) {
    // It would otherwise be held against each bug in turn.
    throw error instanceof ResourceLimitError
      ? refuse("goes over a limit of the sandbox", error.message)
      : error;
  }
}

/** Tries bugs one after another in one sandbox, whose build caches stay warm. Throws unless the project's tests pass. */
export async function openScreen(subject: Subject, { sandboxes, log }: Context): Promise<Screen> {
  const { files, toolchain, limits } = subject;
  const start = () => sandboxes.start(toolchain, files, limits && { limits });
  let idle: Sandbox | undefined = await start();
  await refuseRelease(idle, subject, log);
  const { seconds, passed, optionalTests, warnings } = await measure(idle, subject);
  if (optionalTests.length > 0)
    log(
      `These tests fail without the project's credentials, and are not graded: ${shortNames(optionalTests)}`,
    );
  const timeoutSeconds = 10 + 4 * seconds;
  const testSettings = { toolchain, gateSeconds: timeoutSeconds, optionalTests };

  /** With no canaries: they would have every test file compiled again, and their output could reach the prompt. */
  async function judge(sandbox: Sandbox): Promise<Caught | Dropped> {
    const built = await build(
      sandbox,
      toolchain,
      timeoutSeconds,
      () => new SandboxError("The build took too long. The machine may be busy."),
    );
    if (built.exitCode !== 0) return { dropped: "does not build" };
    if (warningsIn(built.output) > warnings) return { dropped: "the compiler points at it" };
    const first = await test(sandbox, testSettings);
    if (!first || OUT_OF_MEMORY.test(first.log)) return HANGS;
    if (first.failed.length === 0) return { dropped: "no test catches it" };
    const failed = first.failed.filter((name) => passed.has(name));
    if (failed.length === 0) return { dropped: "stops the tests from running" };
    const second = await test(sandbox, testSettings);
    if (!second) return HANGS;
    if (String(second.failed) !== String(first.failed)) return { dropped: "fails other tests each time" };
    return { failed, logs: [first.log, second.log] };
  }

  return {
    seconds,
    optionalTests,
    async run(changed) {
      const sandbox = idle ?? (await start());
      idle = undefined;
      try {
        await upload(sandbox, changed);
        const verdict = await judge(sandbox);
        // A runaway may have filled the disk.
        if (verdict === HANGS) return verdict;
        await upload(
          sandbox,
          filterTree(files, (path) => changed.has(path)),
        );
        idle = sandbox;
        return verdict;
      } finally {
        if (!idle) await sandbox.stop();
      }
    },
  };
}
