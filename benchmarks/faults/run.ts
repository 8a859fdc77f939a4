import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { deck, seededRandom } from "../../src/base/random.ts";
import { EXIT } from "../../src/cli/exit-codes.ts";
import { bench, scratchFolder } from "../../test/rig/bench.ts";
import { type Script, type ScriptedServer, startScriptedServer } from "../../test/rig/scripted-server.ts";
import { episodeOf, shellTasks } from "../../test/rig/shell-task.ts";
import { differencesFromClean, leftovers, storedWork } from "./audit.ts";
import { type OwnEngine, startOwnEngine } from "./engine.ts";
import { BAD_REPLIES, type Fault, modelStep, planFaults } from "./plan.ts";

/** The episodes are repeats of this many tasks. */
export const TASKS = 4;
const MOST_LAUNCHES_WITHOUT_FAULT = 3;

/** Answers as the model does, but for the faults of the plan. `struck` lists those that found their mark. */
function saboteur(plan: Map<number, Fault>, seed: number, engine: OwnEngine, killBench: () => boolean) {
  const random = seededRandom(`timing ${seed}`);
  const struck: Fault[] = [];
  // A blow misses when it finds bench or its containers gone already. It then meets a later request.
  const missed: Fault[] = [];
  const failuresLeft = new Map<string, number>();
  let requests = 0;
  let blows = Promise.resolve();

  async function killContainer(): Promise<boolean> {
    // The one that is picked may end by itself first.
    for (let tries = 0; tries < 20; tries++) {
      const running = await engine.docker.listContainers();
      if (running.length === 0) return false;
      const killing = engine.docker.getContainer(deck(running, random)().Id).kill();
      if (await killing.then(() => true).catch(() => false)) return true;
    }
    return false;
  }
  const BLOWS: Partial<Record<Fault, () => Promise<boolean> | boolean>> = {
    "killed container": killContainer,
    "restarted engine": () => engine.restart().then(() => true),
    "SIGKILL of bench": killBench,
  };

  const script: Script = async (body, response) => {
    const [fault, episode] = [plan.get(requests++) ?? missed.shift(), episodeOf(body)];
    const [badReply, blow] = fault ? [BAD_REPLIES[fault], BLOWS[fault]] : [];
    if (fault && badReply) {
      struck.push(fault);
      if (fault === "HTTP 500 that outlasts the retries") failuresLeft.set(episode, 2);
      return badReply(response);
    }
    if (fault && blow) {
      // One at a time, and a moment later, so that it may fall in any phase of any episode.
      blows = blows.then(async () => {
        await sleep(200 * random());
        ((await blow()) ? struck : missed).push(fault);
      });
      // The request waits, or a quick run could end before the blow falls.
      await blows;
    }
    const left = failuresLeft.get(episode) ?? 0;
    failuresLeft.set(episode, left - 1);
    return left > 0 ? BAD_REPLIES["HTTP 500"]?.(response) : modelStep(body, seed);
  };
  return { script, struck, settled: () => blows };
}

/** Episodes on Docker under faults, resumed until they are whole, beside a clean run of them on bubblewrap. */
export async function faultRun({
  episodes,
  seed,
  log,
}: {
  episodes: number;
  seed: number;
  log(line: string): void;
}) {
  const [cwd, temporary] = [scratchFolder(shellTasks(TASKS)), scratchFolder()];
  const engine = await startOwnEngine(scratchFolder());
  const ownEnv = { DOCKER_HOST: engine.host, TMPDIR: temporary };
  const common = `agentic-fix run --from tasks --repeats ${episodes / TASKS} --concurrency 2 --http-timeout 8`;
  const launch = (args: string, servers: ScriptedServer[], env: object) =>
    bench(`${common} ${args} --endpoint ${servers.map(({ endpoint }) => endpoint)}`.split(" "), { cwd, env });

  let running: ReturnType<typeof launch> | undefined;
  const { script, struck, settled } = saboteur(planFaults(episodes, seed), seed, engine, () =>
    Boolean(running?.kill("SIGKILL")),
  );
  const honest = await startScriptedServer((body) => modelStep(body, seed));
  const faulty = [await startScriptedServer(script), await startScriptedServer(script)];
  const clean = launch("--sandbox bubblewrap --out clean", [honest], {});
  try {
    const problems: string[] = [];
    let launches = 0;
    for (let calm = 0; calm < MOST_LAUNCHES_WITHOUT_FAULT;) {
      const before = struck.length;
      // With two endpoints a failed episode moves to the other. With one it is left for the next resume.
      const servers = faulty.slice(0, launches % 2 === 0 ? 2 : 1);
      running = launch(`--sandbox docker --out faulty${launches++ > 0 ? " --resume" : ""}`, servers, ownEnv);
      const { exitCode, signal, stderr } = await running;
      await settled();
      log(`Launch ${launches} ended with ${signal ?? exitCode}, after ${struck.length} faults in all.`);
      if (stderr.includes("bench failed:") || exitCode === 1)
        problems.push(`bench crashed: ${stderr.slice(-1500)}`);
      if (exitCode === EXIT.finished) break;
      calm = struck.length > before ? 0 : calm + 1;
      if (calm === MOST_LAUNCHES_WITHOUT_FAULT) problems.push(`it never finished: ${stderr.slice(-1500)}`);
    }

    const { exitCode, stderr } = await clean;
    if (exitCode !== EXIT.finished) problems.push(`the clean run failed: ${stderr.slice(-1500)}`);
    const out = join(cwd, "faulty");
    problems.push(
      ...differencesFromClean(join(cwd, "clean"), out),
      ...(await leftovers(engine, out, temporary)),
    );
    const grades = Object.values(storedWork(out)).flatMap((attempts) =>
      attempts.flatMap(({ grades }) => grades),
    );
    return { problems, struck, launches, grades };
  } finally {
    for (const each of [running, clean]) each?.kill();
    await Promise.allSettled([
      settled(),
      running,
      clean,
      ...[honest, ...faulty].map((server) => server.close()),
    ]);
    await engine.remove();
  }
}
