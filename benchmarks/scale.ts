// Each command on an input of the usual size, and on one ten times as large. Name parts to run only those.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { packageRoot } from "../src/base/paths.ts";
import { print } from "../src/cli/output.ts";
import { call } from "../src/model/scripted.ts";
import { decimal, table } from "../src/report/format.ts";
import { scratchFolder } from "../test/rig/bench.ts";
import { provideDockerEngine } from "../test/rig/docker-engine.ts";
import { type Script, startScriptedServer, turnOf } from "../test/rig/scripted-server.ts";
import { storeRun } from "../test/rig/stored-run.ts";
import { tinyTask } from "../test/rig/tiny-task.ts";
import { describeMachine, measure, type Usage } from "./measure.ts";
import { routingCorpus } from "./work.ts";

type Timings = Record<string, Usage>;

const bench = (cwd: string, line: string) =>
  measure([process.execPath, join(packageRoot, "bin/bench.js"), ...line.split(" ")], cwd);

const runsIn = (cwd: string) => readdirSync(join(cwd, "results"));

async function runOn(script: Script, cwd: string, line: string): Promise<Usage> {
  const server = await startScriptedServer(script);
  return bench(cwd, `${line} --endpoint=${server.endpoint}`).finally(server.close);
}

async function items(count: number): Promise<Timings> {
  const { files, script } = routingCorpus(count);
  const cwd = scratchFolder(files);
  const own = "--from=corpus.jsonl --tools=tools.json";
  const run = await runOn(script, cwd, `intent-router run ${own}`);
  await bench(cwd, `intent-router run ${own} --model=control:silent`);
  const [first, second] = runsIn(cwd);
  return {
    run,
    validate: await bench(cwd, `intent-router validate ${own}`),
    regrade: await bench(cwd, `regrade ${first}`),
    compare: await bench(cwd, `compare ${first} ${second}`),
    "report --html --csv": await bench(cwd, "report --html=all.html --csv=all.csv"),
  };
}

async function turns(count: number): Promise<Timings> {
  const cwd = scratchFolder(tinyTask("task"));
  const script: Script = (body) => call("run", { command: `seq ${turnOf(body)} ${turnOf(body) + 100}` });
  const run = await runOn(script, cwd, `agentic-fix run --from=task --max-turns=${count}`);
  return { run, show: await bench(cwd, "show task") };
}

async function files(count: number): Promise<Timings> {
  const notes = Array.from({ length: count }, (_, index) => [
    `starter/notes/${index % 100}/${index}.md`,
    `Note ${index}.\n`.repeat(100),
  ]);
  const cwd = scratchFolder(tinyTask("task", Object.fromEntries(notes)));
  const run = "agentic-fix run --from=task --model=control:reference";
  // The first run measures the task's baseline.
  await bench(cwd, run);
  return { run: await bench(cwd, run) };
}

async function runs(count: number): Promise<Timings> {
  const cwd = scratchFolder();
  for (let run = 0; run < count; run++) {
    const scores = Array.from({ length: 30 }, (_, item) => Number((item * 7 + run) % 11 > run % 9));
    storeRun(join(cwd, "results"), `model-${run % 50}`, scores, {
      hashOf: () => `version ${Math.floor(run / 50)}`,
    });
  }
  return {
    report: await bench(cwd, "report"),
    "report --html --csv": await bench(cwd, "report --html=all.html --csv=all.csv"),
    "agentic-fix report": await bench(cwd, "agentic-fix report"),
  };
}

const PARTS = [
  [items, 1000],
  [turns, 40],
  [files, 2000],
  [runs, 50],
] as const;

const stopEngine = await provideDockerEngine();
try {
  const rows = [];
  for (const [part, size] of PARTS) {
    if (process.argv.length > 2 && !process.argv.includes(part.name)) continue;
    const sizes = [await part(size), await part(10 * size)];
    for (const command of Object.keys(sizes[0] ?? {})) {
      const both = (key: "seconds" | "cpuSeconds" | "peakMiB", places: number) =>
        sizes.map((timings) => decimal(timings[command]?.[key] ?? Number.NaN, places)).join(" → ");
      rows.push([
        `${size} → ${10 * size} ${part.name}`,
        command,
        both("seconds", 1),
        both("cpuSeconds", 1),
        both("peakMiB", 0),
      ]);
    }
  }
  print(`${describeMachine()}, Node ${process.version}`);
  print(table(["input", "command", "seconds", "CPU seconds", "peak MiB"], rows));
} finally {
  await stopEngine();
}
