import { isAbsolute, join, relative } from "node:path";
import { loadToolchain } from "../../../toolchains/toolchain.ts";
import { ItemSkipped, UsageError } from "../../base/errors.ts";
import { memoize } from "../../base/memoize.ts";
import type { Tree } from "../../base/tree.ts";
import type { Context } from "../../run/instrument.ts";
import { type Dropped, NO_CANARIES, slug, taskFiles } from "../candidate.ts";
import type { OutFolder } from "../out-folder.ts";
import type { Project } from "../project/find-projects.ts";
import { PROJECT_LIMITS, writeToolchain } from "../project/write-toolchain.ts";
import { baseWriter, difference, hasBases } from "./bases.ts";
import { FILTERS_BY_NAME, NOTHING_PASSES, probe } from "./probe.ts";
import { writePrompt } from "./prompt.ts";
import type { Change } from "./screen.ts";

/** Real projects are slower than the bundled ones. */
const GATE_SECONDS = 300;

/** If no test passes in the first so many commits, the set-up is wrong, and the rest would only waste time. */
const MAX_FALSE_STARTS = 3;

/**
 * Builds each commit's own dependencies. Until some have been built, a failure most likely lies with the machine or
 * the flags, and ends the command with its advice. After that it is an old commit's, whose packages may be gone,
 * or the network's. The two look alike, so the drop is provisional.
 */
function toolchainBuilder(out: OutFolder, { sandboxes }: Context) {
  // Only a run that has built one drops a commit so. Its retry must not end this run.
  let hasBuilt = hasBases(out) || out.verdicts.all().some(({ provisional }) => provisional);
  const build = memoize(async (name: string) => {
    const toolchain = await loadToolchain(name);
    try {
      await sandboxes.provide(toolchain);
      return { toolchain, route: isAbsolute(name) ? relative(join(out.path, "task"), name) : name };
    } catch (error) {
      if (error instanceof UsageError || error instanceof ItemSkipped) return error;
      throw error;
    }
  });
  return async (project: Project) => {
    try {
      const built = await build(writeToolchain(project, out.path));
      if (built instanceof Error) throw new UsageError(built.message, { cause: built });
      hasBuilt = true;
      return built;
    } catch (error) {
      if (!(error instanceof UsageError) || !hasBuilt) throw error;
      return { dropped: "its dependencies cannot be installed", detail: error.message, provisional: true };
    }
  };
}

export function taskMaker(repositoryName: string, out: OutFolder, context: Context) {
  const buildToolchain = toolchainBuilder(out, context);
  const writeBase = baseWriter(out);
  let hasRunTests = hasBases(out);
  let falseStarts = 0;

  return async (
    { project, parent, parts, secretFilter }: Change,
    message: string,
  ): Promise<Tree | Dropped> => {
    out.addSecretFindings(secretFilter.findings);
    const built = await buildToolchain(project);
    if ("dropped" in built) return built;
    const sandbox = { env: {}, limits: PROJECT_LIMITS };
    const findings = await probe({ ...built, sandbox, gateSeconds: GATE_SECONDS }, parts, context.sandboxes);
    hasRunTests ||= !("dropped" in findings) || findings.dropped !== NOTHING_PASSES;
    if ("dropped" in findings) {
      if (findings.dropped === FILTERS_BY_NAME && project.overrides.test && !hasBases(out)) {
        throw new UsageError(NO_CANARIES);
      }
      if (hasRunTests || ++falseStarts < MAX_FALSE_STARTS) return findings;
      throw new UsageError(
        `No test passes in the sandbox for ${MAX_FALSE_STARTS} commits in a row, even with the fix. ` +
          `See --setup, --test and --image, or run the same command to try older commits.\n${findings.detail}`,
      );
    }
    const prompt = writePrompt(secretFilter.redactText(message), parts, findings);
    if (typeof prompt !== "string") return prompt;

    const { optional, before, after } = findings;
    const { reference, hidden } = parts;
    const starter = difference(parent, parts.starter);
    const deleted = { starter: starter.deleted, reference: reference.deleted, hidden: hidden.deleted };
    const codebase = slug(`${repositoryName} ${project.root}`, 80) || "project";
    const manifest = {
      toolchain: built.route,
      base: writeBase(codebase, parent),
      limits: {
        memory_mb: PROJECT_LIMITS.memoryMb,
        disk_mb: PROJECT_LIMITS.diskMb,
        gate_seconds: GATE_SECONDS,
      },
      ...(!after.builds && { reference_builds: false }),
      ...(after.builds && !before.builds && { starter_builds: false }),
      ...(optional.length > 0 && { optional_tests: optional }),
      ...(Object.values(deleted).some(Boolean) && { deleted }),
    };
    return taskFiles({ manifest, prompt, starter, reference, hidden });
  };
}
