import { readFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import glob from "fast-glob";
import { expect, onTestFinished, test } from "vitest";
import { shellQuote } from "../src/base/text.ts";
import { readHeader } from "../src/run/folders.ts";
import { bench, readJsonLines, scratchFolder } from "./rig/bench.ts";
import { installModelServers, installSmallerWeights } from "./rig/model-install.ts";
import { type SweepResult, sleeplessEnvironment } from "./rig/model-sweeps.ts";
import { startEmptyOllama } from "./rig/ollama-process.ts";
import { freePort } from "./rig/server-process.ts";

const { llamaServer, ollama, weights } = await installModelServers();
const WEIGHTS = Object.entries({ q8: weights, q4: await installSmallerWeights() });

/** More than a heat, so that each model is visited twice. */
const ITEMS = 22;
const SUMS = Array.from({ length: ITEMS }, (_, n) =>
  JSON.stringify({
    id: `q${n}`,
    dimension: "sums",
    type: "number",
    prompt: `What is ${n} + 1?`,
    answer: n + 1,
  }),
);

/** Kills a sweep in its first heat and resumes it, while watching what is in memory. */
async function killAndResume(cwd: string, args: string[], inMemory: () => Promise<string[]>) {
  let isWatching = true;
  let most: string[] = [];
  const watching = (async () => {
    for (; isWatching; await sleep(50)) {
      const now = await inMemory();
      if (now.length > most.length) most = now;
    }
  })();
  const { env } = sleeplessEnvironment();
  const stored = () =>
    glob
      .sync("results/*/attempts.jsonl", { cwd, absolute: true })
      .map((file) => readFileSync(file, "utf8"))
      .join("");

  const first = bench(
    ["sweep", ...args, "--instruments", "fitness", "--from", "sums.jsonl", "--max-tokens", "8"],
    { cwd, env },
  );
  while (stored().split("\n").length < 4 && first.nodeChildProcess.exitCode === null) await sleep(20);
  first.kill("SIGKILL");
  expect(await first).toMatchObject({ signal: "SIGKILL" });
  const kept = stored().split("\n").slice(0, 3);

  const { stdout, stderr, exitCode } = await bench(["sweep", "--resume", "--json"], { cwd, env });
  isWatching = false;
  await watching;
  expect(exitCode, stderr).toBe(0);
  const { runs } = JSON.parse(stdout) as SweepResult;
  expect(runs.map(({ n, partial }) => [n, partial])).toEqual([
    [ITEMS, null],
    [ITEMS, null],
  ]);
  expect(runs.map(({ run }) => readJsonLines(join(cwd, run, "attempts.jsonl")).length)).toEqual([
    ITEMS,
    ITEMS,
  ]);
  for (const line of kept) expect(stored()).toContain(line);
  expect([most, await inMemory(), stderr.match(/^Loading /gm)?.length]).toEqual([
    [expect.any(String)],
    [],
    4,
  ]);
  return runs.map(({ run }) => readHeader(join(cwd, run)));
}

test("two quantisations on Ollama are never both loaded, and their sweep survives SIGKILL", async () => {
  // The window is too small for the work, so the kill leaves an alias behind as well.
  const server = await startEmptyOllama(ollama, {
    OLLAMA_CONTEXT_LENGTH: "2048",
    OLLAMA_MAX_LOADED_MODELS: "4",
  });
  onTestFinished(server.stop);
  for (const [name, file] of WEIGHTS) await server.create(name, `FROM "${file}"\nPARAMETER num_thread 1`);
  async function namesAt(route: string) {
    const { models } = (await (await fetch(server.origin + route)).json()) as { models: { name: string }[] };
    return models.map(({ name }) => name).sort();
  }
  const cwd = scratchFolder({ "sums.jsonl": SUMS.join("\n") });
  const headers = await killAndResume(cwd, ["--endpoint", server.origin, "--models", "q8,q4"], () =>
    namesAt("/api/ps"),
  );
  expect(headers.map(({ deployment }) => deployment.identity.quantisation).sort()).toEqual(["Q4_0", "Q8_0"]);
  for (const { memory } of headers) expect(memory?.bytes).toBeGreaterThan(50e6);
  expect(await namesAt("/api/tags")).toEqual(["q4:latest", "q8:latest"]);
});

test("two llama-servers from start never run together, and their sweep survives SIGKILL", async () => {
  const contenders: { name: string; endpoint: string; start: string }[] = [];
  for (const [name, file] of WEIGHTS) {
    const port = await freePort();
    const command = [
      llamaServer,
      "-m",
      file,
      "--port",
      `${port}`,
      "-c",
      "4096",
      "-np",
      "1",
      "-t",
      "1",
      "--offline",
    ];
    const start = `echo $$ >> pids; exec env -i HOME=. ${command.map(shellQuote).join(" ")}`;
    contenders.push({ name, endpoint: `127.0.0.1:${port}`, start });
  }
  const cwd = scratchFolder({
    "sums.jsonl": SUMS.join("\n"),
    "c.yaml": JSON.stringify({ contenders }),
    pids: "",
  });
  // A process that has ended has no arguments, even before it is reaped. One that has taken over its id has others.
  const ports = contenders.map(({ endpoint }) => endpoint.split(":")[1]);
  async function running() {
    const pids = readFileSync(join(cwd, "pids"), "utf8").split("\n").filter(Boolean);
    const commands = await Promise.all(
      pids.map((pid) => readFile(`/proc/${pid}/cmdline`, "utf8").catch(() => "")),
    );
    return commands.filter((command) => ports.some((port) => command.includes(`--port\0${port}`)));
  }
  const headers = await killAndResume(cwd, ["--contenders", "c.yaml"], running);
  expect(headers.map(({ label, deployment }) => `${label} ${deployment.identity.file}`).sort()).toEqual([
    "q4 model-Q4_0.gguf",
    "q8 model.gguf",
  ]);
});
