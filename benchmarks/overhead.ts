// What bench itself costs, through the command line, with a scripted model that answers at once.
import { cpus } from "node:os";
import { join } from "node:path";
import { packageRoot } from "../src/base/paths.ts";
import { print } from "../src/cli/output.ts";
import { call } from "../src/model/scripted.ts";
import { table } from "../src/report/format.ts";
import { gradeSchema } from "../src/run/records.ts";
import { median } from "../src/stats/estimate.ts";
import { stepsToWrite } from "../src/task/controls.ts";
import { loadTask } from "../src/task/task.ts";
import { BACKENDS, bench, readJsonLines, scratchFolder } from "../test/rig/bench.ts";
import { provideDockerEngine } from "../test/rig/docker-engine.ts";
import { inTurn, type Script, startScriptedServer, turnOf } from "../test/rig/scripted-server.ts";

const CALLS = 100;
const EPISODES = 3;
const TASKS = ["catalog-stale-price", "courier-instant-retries", "ledger-rounding", "rota-late-handover"];

async function runWith(script: Script, args: string[]) {
  const server = await startScriptedServer(script);
  const cwd = scratchFolder();
  const started = Date.now();
  const result = await bench(["agentic-fix", "run", "--json", "--endpoint", server.endpoint, ...args], {
    cwd,
  });
  await server.close();
  if (result.exitCode !== 0) throw new Error(result.stderr);
  const summary = JSON.parse(result.stdout);
  const grade = gradeSchema.parse(readJsonLines(join(cwd, summary.run, "grades.jsonl"))[0]);
  return { score: summary.score, gradedAt: Date.parse(grade.gradedAt), commandMs: Date.now() - started };
}

/** From one request reaching the server to the next: the stream, the tool, and the next request. */
async function millisecondsPerCall(sandbox: string): Promise<number[]> {
  const arrivals: number[] = [];
  const script: Script = (body) => {
    arrivals.push(performance.now());
    return turnOf(body) < CALLS ? call("run", { command: `echo ${turnOf(body)}` }) : call("finish");
  };
  await runWith(script, ["ledger-rounding", "--sandbox", sandbox, "--max-turns", String(CALLS + 1)]);
  return arrivals.slice(1).map((time, index) => time - (arrivals[index] ?? time));
}

/** From the first request to the stored grade, and the whole command from start to exit. */
async function episode(sandbox: string, id: string) {
  const { reference } = await loadTask(join(packageRoot, "tasks/agentic-fix", id));
  const reads = [...reference.keys()].map((path) => call("read_file", { path }));
  const steps = inTurn(
    call("list_files"),
    call("search", { pattern: "func " }),
    ...reads,
    ...stepsToWrite(reference),
  );
  let firstRequestAt = Infinity;
  const script: Script = (body, response) => {
    firstRequestAt = Math.min(firstRequestAt, Date.now());
    return steps(body, response);
  };
  const { score, gradedAt, commandMs } = await runWith(script, [id, "--sandbox", sandbox]);
  if (score !== 1) throw new Error(`The reference for ${id} scored ${score}.`);
  return { episodeMs: gradedAt - firstRequestAt, commandMs };
}

const spread = (values: number[], unit: number, places: number) =>
  `${((median(values) ?? 0) / unit).toFixed(places)} (${(Math.max(...values) / unit).toFixed(places)})`;

const stopEngine = await provideDockerEngine();
try {
  const rows = [];
  for (const sandbox of BACKENDS) {
    const episodes = [];
    for (const id of TASKS) {
      // The first run warms the caches and measures the task's baseline.
      await episode(sandbox, id);
      for (let count = 0; count < EPISODES; count++) episodes.push(await episode(sandbox, id));
    }
    rows.push([
      sandbox,
      spread(await millisecondsPerCall(sandbox), 1, 1),
      spread(
        episodes.map(({ episodeMs }) => episodeMs),
        1000,
        2,
      ),
      spread(
        episodes.map(({ commandMs }) => commandMs),
        1000,
        2,
      ),
    ]);
  }
  print(`Median (worst) on ${cpus()[0]?.model}, ${cpus().length} threads, Node ${process.version}`);
  print(table(["sandbox", "ms per run call", "s per episode with grading", "s for the whole command"], rows));
} finally {
  await stopEngine();
}
