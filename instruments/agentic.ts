import { join } from "node:path";
import { z } from "zod";
import type { SandboxPool } from "../sandboxes/pool.ts";
import { ResourceLimitError, type Sandbox } from "../sandboxes/sandbox.ts";
import { runEpisode } from "../src/agent/loop.ts";
import { BUILTIN_AGENT } from "../src/agent/version.ts";
import { packageRoot } from "../src/base/paths.ts";
import { listSome } from "../src/base/text.ts";
import type { Tree } from "../src/base/tree.ts";
import { BUNDLED_MUTANTS } from "../src/run/flag-parsers.ts";
import type { Control, Instrument } from "../src/run/instrument.ts";
import { isLimit } from "../src/run/limits.ts";
import type { Scored, Turn } from "../src/run/records.ts";
import { stepsToWrite } from "../src/task/controls.ts";
import { discoverTasks } from "../src/task/discover.ts";
import { findLeaks } from "../src/task/leaks.ts";
import { type Patch, patchSchema, unifiedDiff } from "../src/task/patch.ts";
import { provideToolchains } from "../src/task/provide.ts";
import { takePatch } from "../src/task/take-patch.ts";
import type { Task } from "../src/task/task.ts";
import { isEmptyReply } from "./single-turn.ts";

const evidenceSchema = z.object({
  /** Why the episode ended. */
  ending: z.string(),
  detail: z.string().optional(),
  patch: patchSchema,
  diff: z.string(),
});
type Evidence = z.infer<typeof evidenceSchema>;

/** What sets one kind of agentic work apart from another. */
export type AgenticWork = Pick<Instrument, "name" | "purpose" | "problemWithSilence" | "figures"> & {
  systemPrompt: string;
  /** Measures the reference and the starter. Throws if the task is unsound, before any model's time is spent. */
  baseline(task: Task, sandboxes: SandboxPool): Promise<unknown>;
  grade(task: Task, patch: Patch, sandboxes: SandboxPool): Promise<Scored>;
  /** What a model would write to arrive at this decoy, if that is more than the decoy's own files. */
  decoyFiles?(task: Task, files: Tree): Tree;
  problemWithDecoy(name: string, grade: Scored): string | undefined;
};

function tasksFolder(instrument: string, from: string | undefined): string {
  const isMutants = instrument === "agentic-fix" && from === BUNDLED_MUTANTS;
  return isMutants ? join(packageRoot, "tasks/mutants") : (from ?? join(packageRoot, "tasks", instrument));
}

function atResourceLimit(detail: string | undefined): Scored {
  return { status: "scored", score: 0, cause: "resource_limit", detail, checks: [], flags: [] };
}

function saidNothing(transcript: Turn[]): boolean {
  return transcript.every(
    (turn) => turn.role !== "assistant" || (turn.finish === "stop" && isEmptyReply(turn)),
  );
}

function controlsOf(task: Task, work: AgenticWork): Control[] {
  const reference: Control = {
    name: "reference",
    steps: stepsToWrite(task.reference),
    times: 3,
    problemWith: ({ score, cause, detail }) =>
      score < 1 ? `The reference scores ${score} (${cause}: ${detail}).` : undefined,
  };
  const decoys = [...task.decoys].map(
    ([name, files]): Control => ({
      name: `decoy ${name}`,
      steps: stepsToWrite(work.decoyFiles?.(task, files) ?? files),
      problemWith: (grade) =>
        grade.score === 1
          ? `The decoy ${name} passes. Add a check that it fails.`
          : work.problemWithDecoy(name, grade),
    }),
  );
  return [reference, ...decoys];
}

/** An instrument in which the model works on a task through the tool loop, and the patch that it leaves is graded. */
export function agenticInstrument(
  work: AgenticWork,
): Instrument<Task, Evidence, unknown, { sandbox: Sandbox; release(): void }> {
  return {
    name: work.name,
    purpose: work.purpose,
    options: z.object({}),
    evidence: evidenceSchema,
    window: 16_384,
    needsTools: true,
    agent: BUILTIN_AGENT,
    prompts: () => work.systemPrompt,
    items: (from) => discoverTasks(tasksFolder(work.name, from)),
    provision: (tasks, { sandboxes }) =>
      provideToolchains(
        tasks.map(({ toolchain }) => toolchain),
        sandboxes,
      ),

    async prepare(task, { sandboxes }) {
      await work.baseline(task, sandboxes);
      const sandbox = await sandboxes.start(task.toolchain, task.starter(), task.sandbox);
      return { sandbox, release: () => void sandbox.stop() };
    },

    async attempt(task, { model, ready: { sandbox }, settings, flag }) {
      try {
        const ending = await runEpisode({
          model,
          sandbox,
          systemPrompt: work.systemPrompt,
          prompt: task.prompt,
          maxTurns: settings.maxTurns,
          flag,
        });
        const starter = task.starter();
        const { patch, oversized } = await takePatch(sandbox, starter, task.toolchain.ignore);
        if (oversized.length > 0) flag("patch_too_large");
        const detail = oversized.length > 0 ? `Left out for their size: ${listSome(oversized)}` : undefined;
        return { ending, detail, patch, diff: unifiedDiff(starter, patch) };
      } catch (error) {
        if (!(error instanceof ResourceLimitError)) throw error;
        return { ending: "resource_limit", detail: error.message, patch: [], diff: "" };
      }
    },

    async grade(task, { evidence: { ending, detail, patch }, transcript }, { sandboxes }) {
      if (ending === "resource_limit") return atResourceLimit(detail);
      await work.baseline(task, sandboxes);
      const grade = await work.grade(task, patch, sandboxes).catch((error) => {
        if (error instanceof ResourceLimitError) return atResourceLimit(error.message);
        throw error;
      });
      if (grade.score === 1) return grade;
      if (isLimit(ending) || ending === "runaway") return { ...grade, cause: ending };
      if (saidNothing(transcript)) return { ...grade, cause: "empty", detail: "the model said nothing" };
      return patch.length === 0 ? { ...grade, detail: `changed no file; ${grade.detail}` } : grade;
    },

    figures: work.figures,
    controls: (task) => controlsOf(task, work),
    problemWithSilence: work.problemWithSilence,
    inspect: findLeaks,
    exhibits: ({ ending, detail, diff }) => [
      { title: "Ending", text: [ending, detail].filter(Boolean).join(": ") },
      { title: "Patch", text: diff || "No file was changed." },
    ],
  };
}
