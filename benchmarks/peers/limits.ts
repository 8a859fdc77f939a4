import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { z } from "zod";
import { attemptSchema } from "../../src/run/records.ts";
import { median, sum } from "../../src/stats/estimate.ts";
import { readJsonLines, scratchFolder } from "../../test/rig/bench.ts";
import { startLlamaServer } from "../../test/rig/model-servers.ts";
import { JINJA_TEMPLATE } from "../../test/rig/model-templates.ts";
import { startScriptedServer, turnOf } from "../../test/rig/scripted-server.ts";
import { measure } from "../measure.ts";
import { AGENTS } from "./agents.ts";
import { FIX_COMMANDS, TASK } from "./work.ts";

/** The median time from an episode's last reply to the next episode's first request, at 200 ms a turn. */
export async function idleMilliseconds(): Promise<number> {
  const gaps: number[] = [];
  let repliedAt: number | undefined;
  const server = await startScriptedServer(async (body) => {
    if (repliedAt && turnOf(body) === 0) gaps.push(performance.now() - repliedAt);
    await sleep(200);
    repliedAt = performance.now();
    return AGENTS.bench.stepFor(FIX_COMMANDS[turnOf(body)]);
  });
  await AGENTS.bench.run({ commands: FIX_COMMANDS, count: 10 }, server.endpoint).finally(server.close);
  return median(gaps) ?? Number.NaN;
}

const TURNS = 20;

/** Left alone, so small a model soon stops calling tools. This asks it for a call after each user's or tool's message. */
const URGING_TEMPLATE = JINJA_TEMPLATE.replace(
  "{% endfor %}<|im_end|>\n{% endfor %}",
  "{% endfor %}<|im_end|>\n{% if tools and message.role in ['user', 'tool'] %}" +
    "<|im_start|>user\nCall {{ tools[0].function.name }} with.<|im_end|>\n{% endif %}{% endfor %}",
);

/** What a real llama-server prefilled in one episode, against the tokens that it had neither read nor written. */
export async function prefilledTokens(): Promise<{ turns: number; prefilled: number; fresh: number }> {
  const server = await startLlamaServer({ context: 8192, template: URGING_TEMPLATE });
  const cwd = scratchFolder();
  const flags = ["--context=8192", "--max-tokens=120", `--max-turns=${TURNS}`, "--no-think", "--json"];
  const { stdout } = await measure(
    ["bench", "agentic-fix", "run", TASK.id, `--endpoint=${server.endpoint}`, ...flags],
    cwd,
  ).finally(server.stop);
  const { run } = z.object({ run: z.string() }).parse(JSON.parse(stdout));
  const { transcript } = attemptSchema.parse(readJsonLines(join(cwd, run, "attempts.jsonl"))[0]);
  const counts = z.object({
    promptTokens: z.number(),
    cachedTokens: z.number(),
    completionTokens: z.number(),
  });
  const turns = transcript.flatMap((turn) => (turn.role === "assistant" ? counts.parse(turn.usage) : []));
  if (turns.length < TURNS) throw new Error(`The episode ended after ${turns.length} of ${TURNS} turns.`);
  const seenBefore = turns
    .slice(0, -1)
    .map(({ promptTokens, completionTokens }) => promptTokens + completionTokens);
  return {
    turns: turns.length,
    prefilled: sum(turns.map(({ promptTokens, cachedTokens }) => promptTokens - cachedTokens)),
    fresh: sum(turns.map(({ promptTokens }) => promptTokens)) - sum(seenBefore),
  };
}
