import { join } from "node:path";
import { expect, test } from "vitest";
import { scratchFolder } from "../../test/rig/bench.ts";
import { readContendersFile } from "./contenders-file.ts";

const read = (text: string) => readContendersFile(join(scratchFolder({ "c.yaml": text }), "c.yaml"));

test("values are read as their flags are, and paths and commands begin at the file's directory", async () => {
  const directory = scratchFolder({
    "c.yaml": `\ufeffContenders:\r
  - qwen3:8b\r
  - Name: Small\r
    endpoint: 127.0.0.1:8081\r
    start: llama-server -m small.gguf --port 8081\r
    No-Think: yes\r
    maxTokens: 500\r
    temperature:\r
instruments:\r
  Router: { from: mine.jsonl, roster: team.yaml }\r
  needle: { depths: [2000, 1000] }\r
  speed:\r
judge: gemma3:12b\r
`,
  });
  const { contenders, suites, judge } = await readContendersFile(join(directory, "c.yaml"));
  expect(contenders).toMatchObject([
    { name: "qwen3:8b", settings: { model: "qwen3:8b" } },
    { name: "Small", settings: { label: "Small", noThink: true, maxTokens: 500 }, start: { cwd: directory } },
  ]);
  expect(suites).toMatchObject([
    {
      name: "router",
      settings: { from: join(directory, "mine.jsonl") },
      options: { roster: join(directory, "team.yaml") },
    },
    { name: "needle", options: { depths: [1000, 2000] } },
    { name: "speed" },
  ]);
  expect(judge.model).toBe("gemma3:12b");
});

test("mutants is the bundled set, unless such a directory is beside the file", async () => {
  const file = { "c.yaml": "contenders: [a]\ninstruments: { agentic-fix: { from: mutants } }" };
  const fromIn = async (directory: string) =>
    (await readContendersFile(join(directory, "c.yaml"))).suites[0]?.settings.from;
  expect(await fromIn(scratchFolder(file))).toBe("mutants");
  const directory = scratchFolder({ ...file, "mutants/a/task.yaml": "" });
  expect(await fromIn(directory)).toBe(join(directory, "mutants"));
});

test.each([
  ["- a\n- b\n", 'must have the line "contenders:" above its list'],
  ["contenders: []", "contenders: must not be empty"],
  ["contenders: [{ model: a, top_p: 1 }]", 'contender 1: unknown key "top_p". The keys are name, model,'],
  [
    "contenders: [a, { model: b, temperature: hot }]",
    "contender 2: temperature must be a number from 0 to 5",
  ],
  ["contenders: [{ temperature: 1 }]", "contender 1 has neither a name nor a model"],
  ["contenders: [{ name: a, start: serve }]", "contender 1 has a start and no endpoint"],
  ["contenders: [{ model: a, max_tokens: 1, maxTokens: 2 }]", "has max_tokens twice"],
  ["contenders: [a]\ninstruments: [routr]", 'there is no instrument "routr". Did you mean router?'],
  ["contenders: [{ model: a, temprature: 1 }]", "Did you mean temperature?"],
  ["contenders: [a]\ninstruments: { speed: { depths: 1 } }", 'speed: unknown key "depths"'],
  ["contenders: [a]\njudge: { endpoint: here }", "judge has no model"],
])("%j is refused with the file's name", async (text, message) => {
  await expect(read(text)).rejects.toThrow(new RegExp(`c\\.yaml.*${message}`));
});

test("a key that is pasted where its variable belongs is not repeated", async () => {
  const error = await read("contenders: [{ model: a, api_key_env: sk-secret }]").catch(String);
  expect(error).toContain("never the key itself");
  expect(error).not.toContain("sk-secret");
});
