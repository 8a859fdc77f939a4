import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { bench } from "../../../test/rig/bench.ts";
import { inTurn, startScriptedServer } from "../../../test/rig/scripted-server.ts";
import { packageRoot } from "../../base/paths.ts";

const TASK = join(packageRoot, "tasks/coding-suite/fixes/go-lost-busy-time");
const fixed = readFileSync(join(TASK, "reference/busy.go"), "utf8");

test.each([
  {
    format: "xml",
    write: `<function=write_file>\n<parameter=path>\nbusy.go\n</parameter>\n<parameter=content>\n${fixed}\n</parameter>\n</function>`,
    broken: "<function=read_file>busy.go</function>",
    finish: "<function=finish></function>",
  },
  {
    format: "json",
    write: JSON.stringify({ name: "write_file", arguments: { path: "busy.go", content: fixed } }),
    broken: "{'name': 'read_file', 'arguments': {'path': 'busy.go'}}",
    finish: '```json\n{"name": "finish"}\n```',
  },
])(
  "with $format, a model recovers from a malformed call and fixes a bug",
  async ({ format, broken, write, finish }) => {
    const server = await startScriptedServer(inTurn(broken, write, finish));
    onTestFinished(server.close);
    const options = ["--from", TASK, "--endpoint", server.endpoint, "--tool-format", format, "--json"];
    const { stdout } = await bench(["agentic-fix", "run", ...options]);

    expect(JSON.parse(stdout).items).toMatchObject([{ score: 1, turns: 3, flags: ["malformed_arguments"] }]);
    expect(server.requests[1]?.messages.at(-1)?.content).toMatch(
      /nothing ran.*line 1, column.*<<ERROR>>.*TOOL_NAME/s,
    );
    expect(server.requests.filter(({ tools }) => tools)).toEqual([]);
  },
);
