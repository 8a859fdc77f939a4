import { stringify } from "yaml";
import { scratchFolder } from "../../test/rig/bench.ts";
import { startScriptedServer } from "../../test/rig/scripted-server.ts";
import { measure, type Usage } from "../measure.ts";
import { routingCorpus } from "../work.ts";

/** Each tool asks the same prompts with the same tool, checks the call that comes back, and stores the results. */
export async function singleTurnUsage(tool: "bench" | "promptfoo", count: number): Promise<Usage> {
  const { records, tools, script, files } = routingCorpus(count);
  const server = await startScriptedServer(script);
  const config = {
    prompts: ["{{prompt}}"],
    providers: [
      { id: "openai:chat:scripted", config: { apiBaseUrl: server.endpoint, apiKey: "none", tools } },
    ],
    tests: records.map(({ prompt, expected }) => ({
      vars: { prompt },
      assert: [{ type: "contains", value: expected.args.code }],
    })),
  };
  const cwd = scratchFolder({ ...files, "promptfooconfig.yaml": stringify(config) });
  // promptfoo exits with an error unless every check passes.
  const command = {
    bench: [
      "intent-router",
      "run",
      "--from=corpus.jsonl",
      "--tools=tools.json",
      `--endpoint=${server.endpoint}`,
    ],
    promptfoo: ["eval", "--no-cache", "--no-table"],
  }[tool];
  const usage = await measure([tool, ...command], cwd, { PROMPTFOO_CONFIG_DIR: cwd }).finally(server.close);
  if (server.requests.length !== count || (tool === "bench" && !usage.stdout.includes("Score 100%")))
    throw new Error(`${tool} did not pass all ${count} items:\n${usage.stdout}`);
  return usage;
}
