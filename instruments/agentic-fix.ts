import type { Scored } from "../src/run/records.ts";
import { fixBaseline, gradeFix } from "../src/task/grade-fix.ts";
import { findLeaks } from "../src/task/leaks.ts";
import { agenticInstrument } from "./agentic.ts";

const SYSTEM_PROMPT = `You are a software engineer. The project in your workspace has a bug, which the user will report.
Use the tools to find its cause and fix it in the source. Fix the cause, not only the reported case, and keep \
all other behaviour and the public API as they are.
The project's own tests, and more that you cannot see, will judge the result. Changes to tests, manifests and test \
configuration are discarded. Call finish when you are done.`;

function buildFailure({ checks }: Scored): string | undefined {
  const build = checks.find(({ name, passed }) => name === "build" && !passed);
  return build && `does not build:\n${build.output?.trim().slice(0, 1500)}`;
}

/** The baseline has shown that the stub fails. Whether it builds is beside the point, so no gate runs again. */
const UNTOUCHED_STUB: Scored = {
  status: "scored",
  score: 0,
  cause: "untouched",
  detail: "the stub fails as it stands",
  checks: [],
  flags: [],
};

const instrument = agenticInstrument({
  name: "agentic-fix",
  purpose: "Find and fix a bug in a codebase, through a tool loop",
  systemPrompt: SYSTEM_PROMPT,
  baseline: fixBaseline,
  grade: async (task, patch, sandboxes) =>
    !task.starterBuilds && patch.length === 0 ? UNTOUCHED_STUB : gradeFix(task, patch, sandboxes),
  problemWithSilence: (grade) => buildFailure(grade) && `The starter ${buildFailure(grade)}`,
  // A decoy that fails for not compiling proves nothing about the tests.
  problemWithDecoy: (name, grade) => buildFailure(grade) && `The decoy ${name} ${buildFailure(grade)}`,
});

export const agenticFix: typeof instrument = {
  ...instrument,
  // A stub's prompt is its specification, which may give signatures and messages word for word.
  inspect: (task) => findLeaks(task.starterBuilds ? task : { ...task, prompt: "" }),
};
