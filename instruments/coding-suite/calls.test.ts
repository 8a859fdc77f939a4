import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { packageRoot } from "../../src/base/paths.ts";
import { createEmptyReply } from "../../src/model/chat.ts";
import type { Summary } from "../../src/run/summary.ts";
import { scratchFolder } from "../../test/rig/bench.ts";
import { benchInProcess } from "../../test/rig/bench-in-process.ts";
import {
  chunksOf,
  type Script,
  sendEvents,
  sendJson,
  startScriptedServer,
} from "../../test/rig/scripted-server.ts";
import { type CallTask, loadCallTask } from "./call-task.ts";
import { discoverSuite } from "./discover.ts";
import { markCalls } from "./mark-calls.ts";

const CALLS = join(packageRoot, "tasks/coding-suite/calls");

describe("marking", () => {
  const task = loadCallTask(join(CALLS, "json-several.calls.yaml")) as CallTask;
  const right = task.expected.map((call) => JSON.stringify(call));
  const mark = (lines: string[]) =>
    markCalls(task, { ...createEmptyReply("stop"), content: lines.join("\n") });

  test("the expected calls pass in any order", () => {
    expect(mark(right.toReversed())).toEqual({ score: 1 });
  });

  test.each([
    ["one is left out", right.slice(1), { cause: "wrong_calls" }],
    ["one is made twice", [...right, ...right.slice(0, 1)], { cause: "wrong_calls" }],
    [
      "one stands in for another",
      right.map((call) => call.replace("oldhttp", "leftpad")),
      { detail: 'remove_dependency: package is "leftpad", not "oldhttp"' },
    ],
    [
      "a string is a number",
      right.map((call) => call.replace('"3.20"', "3.20")),
      { cause: "wrong_arguments" },
    ],
    ["a tool is made up", ['{"name": "install", "arguments": {}}'], { flags: ["unknown_tool"] }],
    [
      "the JSON is broken",
      [right.join("").slice(0, -1)],
      { cause: "malformed_call", flags: ["malformed_arguments"] },
    ],
    [
      "they are in another form",
      ["<function=remove_dependency></function>"],
      { flags: ["tool_call_as_text"] },
    ],
    ["there is only talk", ["I have added them."], { cause: "no_call", flags: ["no_tool_when_required"] }],
  ])("calls fail when %s", (_, lines, grade) => {
    expect(mark(lines)).toMatchObject({ score: 0, ...grade });
  });
});

describe("a run", () => {
  const ANSWERS = {
    native: [{ name: "revert_commit", arguments: { commit: "9f3c2ab", branch: "main" } }],
    json: '<think>Not {"name": "purge_queue", "arguments": {}}.</think>\n{"name": "hold_queue", "arguments": {"queue": "billing"}}',
  };

  async function statusesWith(onTools: Script, ...flags: string[]) {
    const server = await startScriptedServer((body, response) =>
      body.tools ? onTools(body, response) : ANSWERS.json,
    );
    onTestFinished(server.close);
    const options = ["--from", CALLS, "--endpoint", server.endpoint, "--json", ...flags];
    const { stdout, exitCode } = await benchInProcess([
      "coding-suite",
      "run",
      "native-choice",
      "json-choice",
      ...options,
      "--repeats",
      "2",
    ]);
    expect(exitCode).toBe(0);
    const { items }: Summary = JSON.parse(stdout);
    expect(items).toHaveLength(4);
    return [
      ...new Set(
        items.map(
          (item) => `${item.id} ${item.status === "scored" ? item.score : `${item.status} ${item.cause}`}`,
        ),
      ),
    ].sort();
  }
  const SKIPPED = ["json-choice 1", "native-choice skipped no_tools"];

  test("asks each task in its own format", async () => {
    expect(await statusesWith(() => ANSWERS.native)).toEqual(["json-choice 1", "native-choice 1"]);
  });

  test("blames the model for no call when the server read the tools", async () => {
    expect(await statusesWith(() => "Run git revert.")).toEqual(["json-choice 1", "native-choice 0"]);
  });

  test("skips the native tasks when the server refuses tools", async () => {
    const refuse: Script = (_, response) =>
      sendJson(response, 400, { error: { message: "m does not support tools" } });
    expect(await statusesWith(refuse)).toEqual(SKIPPED);
  });

  test("skips them when it leaves the tools out in silence", async () => {
    const drop: Script = (body, response) =>
      sendEvents(response, chunksOf("Run git revert.", { ...body, tools: undefined }));
    expect(await statusesWith(drop)).toEqual(SKIPPED);
  });

  test("skips them with --tool-format xml", async () => {
    expect(await statusesWith(() => ANSWERS.native, "--tool-format", "xml")).toEqual(SKIPPED);
  });
});

describe("a user's tasks", () => {
  const FILE = `format: XML
prompt: Ring twice.
tools: [{ name: ring, parameters: { type: object, properties: { times: { type: integer } } } }]
expect: [{ name: ring, arguments: { times: 2 } }]
`;
  const FIX = {
    "t/task.yaml": "toolchain: go",
    "t/prompt.md": "Wrong.",
    "t/starter/a.go": "a",
    "t/reference/a.go": "b",
  };
  const discover = (files: Record<string, string>) => discoverSuite(scratchFolder(files));

  test("both kinds are found, and a file saved on Windows is the same task", async () => {
    const windows = `\ufeff${FILE.replaceAll("\n", "\r\n")}`;
    const [fix, clean, saved] = await discover({ ...FIX, "a.calls.yaml": FILE, "b.Calls.YML": windows });
    expect(fix).toMatchObject({ id: "t", groups: { kind: "bug-fix", toolchain: "go" } });
    expect(clean).toMatchObject({ id: "a", groups: { kind: "tool-call", format: "xml" } });
    expect(saved).toEqual({ ...clean, id: "b" });
  });

  test.each([
    [
      { "a.calls.yaml": FILE.replace("times: 2", "times: two") },
      /a\.calls\.yaml: expect\.0 does not fit.*times/,
    ],
    [{ "a.calls.yaml": FILE.replace("times: 2", "count: 2") }, /expect\.0 does not fit.*count/],
    [{ "a.calls.yaml": FILE.replace("ring, arg", "rang, arg") }, /calls rang, which is not among the tools/],
    [{ "a.calls.yaml": FILE.replace("integer", "whole") }, /not a usable JSON Schema/],
    [{ ...FIX, "t/reference/b.go": "b" }, /reference\/ must hold one source file/],
    [{ ...FIX, "t/decoys/near/b.go": "b" }, /decoys\/near must hold a\.go/],
  ])("broken task %# says what is wrong", async (files, problem) => {
    expect(await discover(files)).toMatchObject([{ problem: expect.stringMatching(problem) }]);
  });

  test("a folder with no task, or with one id twice, is refused", async () => {
    await expect(discover({ "notes.txt": "" })).rejects.toThrow("There is no task at");
    await expect(discover({ ...FIX, "t.calls.yaml": FILE })).rejects.toThrow("two tasks with the id t");
  });
});
