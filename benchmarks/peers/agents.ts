import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import glob from "fast-glob";
import { stringify } from "yaml";
import { z } from "zod";
import { packageRoot } from "../../src/base/paths.ts";
import { call, type Step } from "../../src/model/scripted.ts";
import { mean } from "../../src/stats/estimate.ts";
import { scratchFolder } from "../../test/rig/bench.ts";
import { measure } from "../measure.ts";
import { type Episodes, GATES, PEER_IMAGE, TASK, writeFiles } from "./work.ts";

/** One tool's way to run episodes, one at a time, as on a single GPU. */
export type Agent = {
  /** The model's reply that runs this command, or that ends the episode. */
  stepFor(command: string | undefined): Step;
  run(episodes: Episodes, endpoint: string): Promise<{ seconds: number; score: number }>;
};

const readJson = (file: string): unknown => JSON.parse(readFileSync(file, "utf8"));

const bench: Agent = {
  stepFor: (command) => (command ? call("run", { command }) : call("finish")),
  async run({ commands, count }, endpoint) {
    const flags = { endpoint, sandbox: "docker", repeats: count, "max-turns": commands.length + 1 };
    const args = Object.entries(flags).map(([name, value]) => `--${name}=${value}`);
    const { seconds, stdout } = await measure(
      ["bench", "agentic-fix", "run", TASK.id, "--json", ...args],
      scratchFolder(),
    );
    return { seconds, ...z.object({ score: z.number() }).parse(JSON.parse(stdout)) };
  },
};

const inspectLog = z.object({
  samples: z.array(z.object({ scores: z.object({ gates: z.object({ value: z.number() }) }) })),
});

const inspect: Agent = {
  stepFor: (command) => (command ? call("bash", { command }) : call("submit", { answer: "Fixed." })),
  async run({ count }, endpoint) {
    const hidden = Object.fromEntries([...TASK.hidden].map(([path, { bytes }]) => [path, bytes.toString()]));
    // The service that Inspect writes for a sandbox, on an image that need not be pulled.
    const service = { image: PEER_IMAGE, "x-local": true, command: "tail -f /dev/null", init: true };
    const cwd = scratchFolder({
      "task.py": readFileSync(join(packageRoot, "benchmarks/peers/inspect_task.py")),
      "work.json": JSON.stringify({ prompt: TASK.prompt, hidden, gates: GATES, count }),
      "compose.yaml": stringify({
        services: { default: { ...service, network_mode: "none", stop_grace_period: "1s" } },
      }),
    });
    const { seconds } = await measure(
      [
        "inspect",
        "eval",
        "task.py",
        "--model=openai-api/local/scripted",
        "--max-connections=1",
        "--display=none",
      ],
      cwd,
      { LOCAL_BASE_URL: endpoint, LOCAL_API_KEY: "none" },
    );
    const { stdout } = await measure(
      ["inspect", "log", "dump", join("logs", readdirSync(join(cwd, "logs"))[0] ?? "")],
      cwd,
    );
    return {
      seconds,
      score: mean(inspectLog.parse(JSON.parse(stdout)).samples.map(({ scores }) => scores.gates.value)),
    };
  },
};

const harbor: Agent = {
  // Its own agent types into tmux, and its prompt advises a wait of 0.1 s after a quick command.
  stepFor: (command) =>
    JSON.stringify({
      analysis: "",
      plan: "",
      commands: command ? [{ keystrokes: `${command}\n`, duration: 0.1 }] : [],
      task_complete: !command,
    }),
  async run({ count }, endpoint) {
    const cwd = scratchFolder({
      "task/instruction.md": TASK.prompt,
      "task/task.toml": `[environment]\ndocker_image = "${PEER_IMAGE}"\n`,
      "task/environment/docker-compose.yaml": stringify({
        services: { main: { network_mode: "none", init: true } },
      }),
      "task/tests/test.sh": `#!/bin/bash\ncp -r /tests/hidden/. .\n${GATES}\necho $((!$?)) >/logs/verifier/reward.txt\n`,
    });
    writeFiles(TASK.hidden, join(cwd, "task/tests/hidden"));
    const agent = [
      "--agent=terminus-2",
      "--model=openai/scripted",
      `--ak=api_base=${endpoint}`,
      "--ak=record_terminal_session=false",
    ];
    const { seconds } = await measure(
      [
        "harbor",
        "run",
        "--path=task",
        ...agent,
        `--n-attempts=${count}`,
        "--n-concurrent-agents=1",
        "--yes",
        "--quiet",
      ],
      cwd,
      { OPENAI_API_KEY: "none" },
    );
    const rewards = glob.sync("jobs/*/*/verifier/reward.txt", { cwd, absolute: true }).map(readJson);
    return { seconds, score: mean(z.array(z.number()).length(count).parse(rewards)) };
  },
};

export const AGENTS = { bench, "Inspect AI": inspect, Harbor: harbor };
