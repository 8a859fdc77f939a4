// bench beside its peers, on one scripted endpoint, one Docker engine and the same work. Name parts to run only those.
import { delimiter, dirname, join } from "node:path";
import { execa } from "execa";
import { print } from "../../src/cli/output.ts";
import { decimal, table } from "../../src/report/format.ts";
import { median } from "../../src/stats/estimate.ts";
import { scratchFolder } from "../../test/rig/bench.ts";
import { RIG_CACHE } from "../../test/rig/cached-install.ts";
import { provideDockerEngine } from "../../test/rig/docker-engine.ts";
import { installGlobally, packInto } from "../../test/rig/package.ts";
import { startScriptedServer, turnOf } from "../../test/rig/scripted-server.ts";
import { describeMachine, measure } from "../measure.ts";
import { AGENTS } from "./agents.ts";
import { installPeers, VERSIONS } from "./install.ts";
import { idleMilliseconds, prefilledTokens } from "./limits.ts";
import { singleTurnUsage } from "./single-turn.ts";
import { buildPeerImage, type Episodes, FIX_COMMANDS } from "./work.ts";

const EPISODES = 6;
const ECHOES = Array.from({ length: 60 }, (_, index) => `echo ${index}`);

/** Also gives the times from one request reaching the endpoint to the next. */
async function runEpisodes(name: keyof typeof AGENTS, episodes: Episodes) {
  const arrivals: number[] = [];
  const server = await startScriptedServer((body) => {
    arrivals.push(performance.now());
    return AGENTS[name].stepFor(episodes.commands[turnOf(body)]);
  });
  const { seconds, score } = await AGENTS[name].run(episodes, server.endpoint).finally(server.close);
  if (score !== Number(episodes.commands === FIX_COMMANDS)) throw new Error(`${name} scored ${score}.`);
  return { seconds, gaps: arrivals.slice(1).map((time, index) => time - (arrivals[index] ?? time)) };
}

async function repeat<T>(times: number, work: () => Promise<T>): Promise<T[]> {
  const results = [];
  while (results.length < times) results.push(await work());
  return results;
}

const middle = (values: number[]) => median(values) ?? Number.NaN;
const against = (work: string, own: number, peer: string, theirs: number) => [
  work,
  decimal(own, 2),
  `${decimal(theirs, 2)} (${peer})`,
  `${decimal(theirs / own, 2)}×`,
];

const { promptfoo } = await installPeers();
const prefix = scratchFolder();
const installed = await installGlobally(await packInto(prefix), prefix);
process.env.PATH = [dirname(installed.bin), process.env.PATH].join(delimiter);

const PARTS: Record<string, () => Promise<string[][]>> = {
  async call() {
    const timeOf = async (name: keyof typeof AGENTS) =>
      middle((await runEpisodes(name, { commands: ECHOES, count: 1 })).gaps);
    return [
      against("ms for a shell tool call", await timeOf("bench"), "Inspect AI", await timeOf("Inspect AI")),
    ];
  },

  async episode() {
    async function timeOf(name: keyof typeof AGENTS) {
      // Once to fill each tool's own caches.
      await runEpisodes(name, { commands: FIX_COMMANDS, count: 1 });
      const runs = await repeat(3, () => runEpisodes(name, { commands: FIX_COMMANDS, count: EPISODES }));
      return middle(runs.map(({ seconds }) => seconds / EPISODES));
    }
    const [own, work] = [await timeOf("bench"), `s for a ${FIX_COMMANDS.length}-call episode, graded`];
    return [
      against(work, own, "Inspect AI", await timeOf("Inspect AI")),
      against(work, own, "Harbor", await timeOf("Harbor")),
    ];
  },

  async items() {
    const own = await repeat(3, () => singleTurnUsage("bench", 1000));
    const theirs = await repeat(3, () => singleTurnUsage("promptfoo", 1000));
    const row = (work: string, key: "cpuSeconds" | "peakMiB") =>
      against(
        work,
        middle(own.map((each) => each[key])),
        "promptfoo",
        middle(theirs.map((each) => each[key])),
      );
    return [
      row("CPU s for 1,000 single-turn items", "cpuSeconds"),
      row("MiB of memory for the same", "peakMiB"),
    ];
  },

  async install() {
    const helpOf = async (tool: string) =>
      middle(
        await repeat(
          9,
          async () => (await measure([tool, "--help"], prefix, { PROMPTFOO_CONFIG_DIR: prefix })).seconds,
        ),
      );
    const sizeOf = async (folder: string) =>
      Number.parseInt((await execa("du", ["-sm", `${folder}/`])).stdout, 10);
    return [
      against("s for --help", await helpOf("bench"), "promptfoo", await helpOf("promptfoo")),
      against("MiB installed", await sizeOf(installed.folder), "promptfoo", await sizeOf(promptfoo)),
    ];
  },

  idle: async () => [
    ["ms that the endpoint idles between episodes", decimal(await idleMilliseconds()), "0 (the limit)"],
  ],

  async prefill() {
    const { turns, prefilled, fresh } = await prefilledTokens();
    return [
      [
        `tokens prefilled in ${turns} turns`,
        String(prefilled),
        `${fresh} (new tokens)`,
        `${decimal(fresh / prefilled, 2)}×`,
      ],
    ];
  },
};

const stopEngine = await provideDockerEngine(join(RIG_CACHE, "peers-engine"));
try {
  await buildPeerImage();
  const rows = [];
  for (const [name, part] of Object.entries(PARTS)) {
    if (process.argv.length > 2 && !process.argv.includes(name)) continue;
    print(`Measuring: ${name}`, process.stderr);
    rows.push(...(await part()));
  }
  const versions = Object.entries(VERSIONS).map((entry) => entry.join(" "));
  const node = await execa("node", ["--version"]);
  const docker = await execa("docker", ["version", "--format={{.Server.Version}}"]);
  print([describeMachine(), `Node ${node.stdout}`, `Docker ${docker.stdout}`, ...versions].join(", "));
  print(table(["", "bench", "against", "ratio"], rows));
} finally {
  await stopEngine();
}
