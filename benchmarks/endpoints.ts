// What several endpoints gain, and where one bench process tops out. Linux only, since it uses bubblewrap.
import { setTimeout as sleep } from "node:timers/promises";
import { seededRandom } from "../src/base/random.ts";
import { print } from "../src/cli/output.ts";
import { call } from "../src/model/scripted.ts";
import { decimal, table } from "../src/report/format.ts";
import { bench, scratchFolder } from "../test/rig/bench.ts";
import { type Script, startScriptedServer, turnOf } from "../test/rig/scripted-server.ts";
import { shellStep, shellTasks } from "../test/rig/shell-task.ts";
import { describeMachine } from "./measure.ts";

const cwd = scratchFolder(shellTasks(1));

async function launch(script: Script, endpoints: number, args: string, env = {}) {
  const servers = await Promise.all(Array.from({ length: endpoints }, () => startScriptedServer(script)));
  const list = servers.map(({ endpoint }) => endpoint).join();
  const words = `agentic-fix run --from tasks --sandbox bubblewrap --json --endpoint ${list} ${args}`;
  const running = bench(words.split(" "), { cwd, env });
  // After a fault the figures would mean nothing, and the other episodes could wait for this one for ever.
  running.stderr.on(
    "data",
    (text) => /starting over|trying again|\] error/.test(text) && running.kill("SIGINT"),
  );
  const ended = running.finally(() => Promise.all(servers.map((server) => server.close())));
  return { ended, signal: (name: NodeJS.Signals) => running.kill(name) };
}

/** 16 episodes of three turns, from the first request to the command's exit. */
async function secondsWith(endpoints: number): Promise<number> {
  let started: number | undefined;
  const script: Script = (body) => {
    started ??= performance.now();
    return sleep(600, shellStep(body));
  };
  const { exitCode, stdout, stderr } = await (await launch(script, endpoints, "--repeats 16")).ended;
  if (exitCode !== 0 || JSON.parse(stdout).score !== 1) throw new Error(stderr);
  return (performance.now() - (started ?? 0)) / 1000;
}

const EPISODES = 256;
const random = seededRandom("latency");
/** Each begins once all the episodes have reached it, which also proves that they all run at once. */
const PHASES = [
  { name: "2 s a turn", turns: 4, latencyMs: () => 1000 + 2000 * random() },
  { name: "at once", turns: 8, latencyMs: () => 0 },
];

async function underLoad(): Promise<string[][]> {
  const phaseOfTurn = PHASES.flatMap((phase) => Array<typeof phase>(phase.turns).fill(phase));
  let waiting: (() => void)[] = [];
  const script: Script = async (body) => {
    const turn = turnOf(body);
    const phase = phaseOfTurn[turn];
    if (phase !== phaseOfTurn[turn - 1]) {
      await new Promise<void>((resolve) => {
        if (waiting.push(resolve) < EPISODES) return;
        signal("SIGUSR2");
        for (const release of waiting) release();
        waiting = [];
      });
    }
    // Grading is left out: it is the sandboxes' work, not this process's.
    if (!phase) return void sleep(1000).then(() => signal("SIGINT"));
    await sleep(phase.latencyMs());
    // About 2 KB of output, so that the conversation grows as a real one does.
    return call("run", { command: `printf '%s\\n' line-${turn}-{100..299}` });
  };
  const env = { NODE_OPTIONS: `--import ${new URL("vital-signs.js", import.meta.url)}` };
  const args = `--repeats ${EPISODES} --concurrency ${EPISODES / 4}`;
  const { ended, signal } = await launch(script, 4, args, env);
  const { stderr } = await ended;

  const [, ...samples] = [...stderr.matchAll(/^vital signs (.*)$/gm)].map(([, json]) =>
    JSON.parse(json ?? ""),
  );
  if (samples.length !== PHASES.length) throw new Error(stderr);
  return PHASES.map(({ name, turns }, index) => {
    const { seconds, cpuMs, peakMiB, delayMs } = samples[index];
    const count = turns * EPISODES;
    const delays = delayMs.map((delay: number) => decimal(delay, 0)).join(" / ");
    return [name, decimal(count / seconds, 0), decimal(cpuMs / count), decimal(peakMiB, 0), delays];
  });
}

print(`On ${describeMachine()}, Node ${process.version}\n`);
const [one, four] = [await secondsWith(1), await secondsWith(4)];
print(`One endpoint ${decimal(one)} s, four ${decimal(four)} s: ${decimal(one / four, 2)} times as fast\n`);
print(`${EPISODES} episodes at once, on four endpoints`);
const heading = [
  "the model answers",
  "turns/s",
  "CPU ms a turn",
  "peak MiB",
  "event-loop delay, ms (median / p99 / worst)",
];
print(table(heading, await underLoad()));
