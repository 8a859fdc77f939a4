import { call } from "../src/model/scripted.ts";
import type { Script } from "../test/rig/scripted-server.ts";

/** Items for `intent-router`, as files too, and a model that gets each right. */
export function routingCorpus(count: number) {
  const parameters = { type: "object", properties: { code: { type: "string" } }, required: ["code"] };
  const tools = [
    { type: "function", function: { name: "track", description: "Finds a parcel.", parameters } },
  ];
  const records = Array.from({ length: count }, (_, index) => ({
    id: `parcel-${index}`,
    bucket: "track",
    difficulty: "easy",
    prompt: `Where is my parcel P${index}X now?`,
    expected: { tool: "track", args: { code: `P${index}X` } },
  }));
  const script: Script = ({ messages }) =>
    call("track", { code: /P\d+X/.exec(messages.at(-1)?.content ?? "")?.[0] });
  const files = {
    "corpus.jsonl": records.map((record) => JSON.stringify(record)).join("\n"),
    "tools.json": JSON.stringify(tools),
  };
  return { records, tools, script, files };
}
