import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { createPool } from "../../sandboxes/pool.ts";
import { BACKENDS } from "../../test/rig/bench.ts";
import { loadToolchain } from "../../toolchains/toolchain.ts";
import { textFile } from "../base/tree.ts";
import { createEmptyReply } from "../model/chat.ts";
import { call, createScriptedModel } from "../model/scripted.ts";
import { runEpisode } from "./loop.ts";
import { formatParseFailure, NOTES } from "./prompts.ts";
import { callTool } from "./toolbox.ts";

const pool = createPool({ backend: BACKENDS.at(-1) });
let sandbox;

beforeAll(async () => {
  const files = {
    "main.go": "package main\n\nfunc Total(n int) {}\n",
    "docs/a b.md": "one\ntwo\nthree\n",
    "long.txt": Array.from({ length: 3000 }, (_, index) => `line ${index + 1}\n`).join(""),
    "blob.bin": "\0\0",
    "node_modules/x/index.js": "Total",
  };
  sandbox = await pool.start(
    await loadToolchain("go"),
    new Map(Object.entries(files).map(([path, text]) => [path, textFile(text)])),
  );
});
afterAll(() => pool.close());

const use = async (name, parameters) =>
  (await callTool({ id: "1", name, arguments: JSON.stringify(parameters) }, sandbox)).content;

describe("the tools", () => {
  test.each([
    ["list_files", {}, "blob.bin\ndocs/a b.md\nlong.txt\nmain.go\nnode_modules/"],
    ["list_files", { path: "/workspace/docs/" }, "docs/a b.md"],
    ["list_files", { path: "main.go" }, "main.go"],
    ["list_files", { path: "node_modules" }, "node_modules/x/index.js"],
    ["list_files", { path: null }, expect.stringContaining("main.go")],
    ["read_file", { path: "./docs/a b.md" }, "one\ntwo\nthree\n"],
    ["read_file", { path: "docs/a b.md", start_line: "2", end_line: 2 }, "two\n[Lines 2-2 of 3.]"],
    [
      "read_file",
      { path: "long.txt" },
      expect.stringMatching(/^line 1\n.*line (\d+)\n\[Lines 1-\1 of 3000. Continue with start_line \d+.\]$/s),
    ],
    ["search", { pattern: "\\bt[wh]\\w+" }, "docs/a b.md:2:two\ndocs/a b.md:3:three"],
    [
      "search",
      { pattern: "Total(" },
      expect.stringMatching(/plain text.\]\nmain.go:3:func Total\(n int\) \{\}$/),
    ],
    ["search", { pattern: "'; touch pwned; '" }, "No matches."],
    ["search", { pattern: "line", path: "long.txt" }, expect.stringContaining("Narrow the pattern")],
    ["run", { command: "echo hi; exit 2" }, "hi\n[Exit code 2.]"],
    ["run", { command: "exit 137" }, "[Exit code 137: killed, possibly out of memory.]"],
    ["run", { command: "cat blob.bin" }, "\ufffd\ufffd\n[Exit code 0.]"],
    [
      "run",
      { command: "seq 100000" },
      expect.stringMatching(/^1\n2\n.*578895 bytes omitted.*\n100000\n\[Exit code 0.\]$/s),
    ],
    [
      "run",
      { command: "echo so far; sleep 60", timeout_seconds: 1 },
      expect.stringMatching(/^so far\n\[Timed out after 1 s/),
    ],
  ])("%s %j", async (name, parameters, expected) => {
    expect(await use(name, parameters)).toEqual(expected);
  });

  test.each([
    ["read_file", { path: "nope.go" }, "does not exist. Use list_files"],
    ["read_file", { path: "docs" }, "is not a file"],
    ["read_file", { path: "blob.bin" }, "binary file of 2 bytes"],
    ["read_file", { path: "main.go", start_line: 9 }, "has 3 lines"],
    ["read_file", { path: "../etc/passwd" }, "outside the workspace"],
    ["write_file", { path: "/main.go", content: "" }, "outside the workspace"],
    ["write_file", { path: "docs", content: "x" }, "Is a directory"],
    [
      "read_file",
      { file: "main.go" },
      "path is missing, and there is no parameter file.\nread_file takes these arguments: path, start_line (optional), end_line (optional).",
    ],
    ["write_file", { path: "a", content: { x: 1 } }, "content must be of type string"],
    [
      "bash",
      {},
      'no tool "bash". The tools are list_files, read_file, search, write_file, edit_file, run, finish.',
    ],
  ])("%s %j says how to put it right", async (name, parameters, advice) => {
    expect(await use(name, parameters)).toMatch(/^Error: /);
    expect(await use(name, parameters)).toContain(advice);
  });

  test("a 5 MB file with quotes is written and edited whole, keeps its mode, and the shell can change it", async () => {
    const content = `${"'\"$(x)\nEOF\n".repeat(480_000)}end\n`;
    await use("write_file", { path: "-new/f.sh", content });
    await use("run", { command: "chmod +x ./-new/f.sh" });
    expect(await use("edit_file", { path: "-new/f.sh", old_text: "end", new_text: "END" })).toBe(
      "Edited -new/f.sh at line 960001.",
    );
    expect(
      await use("run", {
        command: "cd ./-new; test -x f.sh && wc -c <f.sh && tail -1 f.sh && rm -r ../-new",
      }),
    ).toBe(`${content.length}\nEND\n[Exit code 0.]`);
  });
});

describe("the loop", () => {
  async function episode(steps, { maxTurns = 10, edit = (reply) => reply } = {}) {
    const flags = [];
    const script = createScriptedModel(steps);
    let messages = [];
    async function chat(request) {
      messages = request.messages;
      return edit(await script.chat(request));
    }
    const flag = (name) => flags.push(name);
    const ending = await runEpisode({
      model: { chat },
      sandbox,
      systemPrompt: "Work.",
      prompt: "Go\n",
      maxTurns,
      flag,
    });
    const getContents = (role) =>
      messages.filter((message) => message.role === role).map(({ content }) => content);
    const [firstMessage, ...notes] = getContents("user");
    return { ending, flags, firstMessage, notes, results: getContents("tool") };
  }
  const look = call("read_file", { path: "main.go" });

  test("a reply with no call gets one reminder, and a second in a row ends it", async () => {
    expect(await episode(["Hm", look, "Hm", "Done"])).toMatchObject({
      ending: "no_tool_call",
      notes: [NOTES.noCall, NOTES.noCall],
      flags: [],
    });
  });

  test("a call written as text is flagged, and does not run", async () => {
    const text = '```json\n{"name": "run", "arguments": {"command": "ls"}}\n```';
    expect(await episode([text, call("finish")])).toMatchObject({
      ending: "finish",
      flags: ["tool_call_as_text"],
      notes: [NOTES.callAsText],
    });
  });

  test("unknown tools, malformed arguments and repeats are flagged", async () => {
    const { ending, flags, results } = await episode([call("grep"), call("run"), look, look], {
      maxTurns: 4,
    });
    expect([ending, flags]).toEqual([
      "max_turns",
      ["unknown_tool", "malformed_arguments", "repeated_tool_call"],
    ]);
    expect(results.at(-1)).toContain(NOTES.repeated);
  });

  test("the same call after an edit is no repeat", async () => {
    const check = call("run", { command: "true" });
    expect(
      (
        await episode([
          check,
          call("write_file", { path: "x", content: "" }),
          check,
          call("run", { command: "rm x" }),
        ])
      ).flags,
    ).toEqual([]);
  });

  test("the first message has the prompt and the result of list_files", async () => {
    const { firstMessage, results } = await episode([call("list_files")]);
    expect(results[0]).toContain("docs/a b.md\n");
    expect(firstMessage).toContain(`Go\n\nFiles in the workspace:\n${results[0]}\n\n`);
  });

  test.each([0, 1, 2])(
    "finish at index %i among other calls returns their results and continues",
    async (index) => {
      const calls = [...look, ...call("grep")].toSpliced(index, 0, ...call("finish"));
      const expected = [expect.stringContaining("Total"), expect.stringContaining("no tool")];
      expect(await episode([calls, call("run", { command: "echo next" }), call("finish")])).toMatchObject({
        ending: "finish",
        results: [...expected.toSpliced(index, 0, NOTES.finishDeferred), "next\n[Exit code 0.]"],
      });
    },
  );

  test("a reply with only finish calls ends the episode", async () => {
    expect(await episode([[...call("finish"), ...call("finish")]], { maxTurns: 1 })).toMatchObject({
      ending: "finish",
    });
  });

  test("invalid JSON in a native call is reported with its position", async () => {
    const toolCalls = [{ id: "1", name: "search", arguments: '{"pattern": "\\d"}' }];
    const { results } = await episode([], { maxTurns: 1, edit: (reply) => ({ ...reply, toolCalls }) });
    expect(results[0]).toMatch(
      /line 1, column 14: \\d is not a JSON escape.*\n\{"pattern": "<<ERROR>>\\d"\}/,
    );
  });

  test("each new parse error is reported, and a repeated one ends the episode", async () => {
    const parseErrors = ["First.", "Second.", "Second."];
    const edit = () => ({ ...createEmptyReply("unparseable"), parseError: parseErrors.shift() });
    expect(await episode([], { edit })).toMatchObject({
      ending: "no_tool_call",
      notes: [expect.stringContaining("First."), expect.stringContaining("Second.")],
    });
  });

  test("no call runs from a reply that was cut", async () => {
    expect(await episode([look], { edit: (reply) => ({ ...reply, finish: "max_tokens" }) })).toMatchObject({
      ending: "max_tokens",
      results: [],
    });
  });

  test("a call that the server could not parse is the model's to try again", async () => {
    const result = await episode([], { edit: () => createEmptyReply("unparseable") });
    expect(result).toMatchObject({
      ending: "no_tool_call",
      notes: [formatParseFailure()],
      flags: ["malformed_arguments", "malformed_arguments"],
    });
  });
});
