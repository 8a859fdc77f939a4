import { join } from "node:path";
import { MAX_RESULT_CHARACTERS } from "../src/agent/tool.ts";
import { packageRoot } from "../src/base/paths.ts";
import { type Random, seededRandom } from "../src/base/random.ts";
import type { Outcome, Turn } from "../src/run/records.ts";
import { discoverTasks } from "../src/task/discover.ts";
import { makePatch, unifiedDiff } from "../src/task/patch.ts";
import type { Task } from "../src/task/task.ts";
import { replyOf, storeRun } from "../test/rig/stored-run.ts";

const TURNS = 20;
const CAUSES = [
  "gate:test",
  "gate:test",
  "gate:test",
  "gate:build",
  "max_turns",
  "context_overflow",
  "runaway",
];

/** What the episodes on one bundled task are made of. */
function materialOf(task: Task) {
  const starter = task.starter();
  const files = [...starter].map(([path, { bytes }]) => ({ path, lines: bytes.toString().split("\n") }));
  const patch = makePatch(starter, task.reference);
  const evidence = { ending: "finished", patch, diff: unifiedDiff(starter, patch) };
  return { task, files, words: task.prompt.split(/\s+/), evidence };
}

/** Real source in the tool results. Reasoning, line ranges and test output differ each time, so little is shared. */
function episode(
  { task, files, words, evidence }: ReturnType<typeof materialOf>,
  random: Random,
  skill: number,
) {
  const pick = <T>(values: T[]) => values[Math.floor(random() * values.length)] as T;
  const prose = (length: number) => Array.from({ length }, () => pick(words)).join(" ");
  const testOutput = () =>
    Array.from(
      { length: 6 },
      () => `--- FAIL: Test${pick(words)} (${random().toFixed(2)}s)\n    ${prose(8)}`,
    ).join("\n");
  const generationMs = 800 + 9000 * skill * (0.5 + random());
  const turns = Array.from({ length: TURNS }, (_, turn): Turn[] => {
    const { path, lines } = pick(files);
    const start = random() < 0.5 ? 0 : Math.floor((random() * lines.length) / 2);
    const [name, given, result] =
      turn % 4 === 3
        ? ["run", { command: "go test ./..." }, testOutput()]
        : [
            "read_file",
            { path, start_line: start + 1 },
            lines.slice(start).join("\n").slice(0, MAX_RESULT_CHARACTERS),
          ];
    const id = `call${turn}`;
    const tokens = { promptTokens: 700 * (turn + 1), cachedTokens: 700 * turn, completionTokens: 110 };
    return [
      replyOf({
        reasoning: prose(60),
        toolCalls: [{ id, name, arguments: JSON.stringify(given) }],
        usage: { ...tokens, firstTokenMs: 900, prefillMs: 880, generationMs, totalMs: generationMs + 900 },
      }),
      { role: "tool", callId: id, content: result },
    ];
  });
  const checks = [
    { name: "build", passed: true },
    { name: "test", passed: false, detail: "6 of 32 tests failed", output: testOutput() },
  ];
  const luck = random();
  const outcome: Outcome =
    luck < 0.005
      ? { status: "error", cause: "endpoint", detail: "The connection was lost." }
      : luck < skill
        ? { status: "scored", score: 1, checks: [], flags: [] }
        : { status: "scored", score: 0, cause: pick(CAUSES), checks, flags: [] };
  const transcript: Turn[] = [{ role: "user", content: task.prompt }, ...turns.flat()];
  return { outcome, attempt: { transcript, evidence, seconds: (TURNS * (generationMs + 900)) / 1000 } };
}

/** Made-up runs of agentic-fix, of the size that real ones have. */
export async function storeAgenticRuns(out: string, models: number, items: number): Promise<void> {
  const found = await discoverTasks(join(packageRoot, "tasks/agentic-fix"));
  const materials = found.flatMap((task) => ("problem" in task ? [] : materialOf(task)));
  const materialAt = (item: number) => materials[item % materials.length] as (typeof materials)[number];
  for (let index = 0; index < models; index++) {
    const model = `made-up-${index + 1}:${4 + 3 * index}b-q4_K_M`;
    const [random, skill] = [seededRandom(model), 0.2 + (0.6 * index) / models];
    const episodes = Array.from({ length: items }, (_, item) => episode(materialAt(item), random, skill));
    storeRun(
      out,
      model,
      episodes.map(({ outcome }) => outcome),
      {
        groupsOf: (item) => materialAt(item).task.groups,
        attemptOf: (item) => episodes[item]?.attempt ?? {},
      },
    );
  }
}
