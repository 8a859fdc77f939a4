import { parseBattery } from "../../instruments/battery/markdown.ts";
import { readVerdict as readJudgement } from "../../instruments/battery/verdict.ts";
import { codeOfAnswer } from "../../instruments/coding-suite/answer.ts";
import { markNeedle } from "../../instruments/needle/mark.ts";
import { replyReader } from "../../sandboxes/channel.ts";
import { replaceOnce } from "../../src/agent/edit.ts";
import { ToolInputError } from "../../src/agent/tool.ts";
import { readAssignments } from "../../src/answer/assignments.ts";
import { withoutEcho } from "../../src/answer/echo.ts";
import * as answers from "../../src/answer/read.ts";
import { UsageError } from "../../src/base/errors.ts";
import { oneLine } from "../../src/base/text.ts";
import { textFile } from "../../src/base/tree.ts";
import { failureExcerpt } from "../../src/generate/excerpt.ts";
import { cleanMessage, quoteDetector } from "../../src/generate/git/message.ts";
import { hideInlineTests } from "../../src/generate/git/rust-tests.ts";
import { LANGUAGES } from "../../src/generate/import/polyglot/languages.ts";
import { promptFor } from "../../src/generate/mutate/prompt.ts";
import { go } from "../../src/generate/project/go.ts";
import { python } from "../../src/generate/project/python.ts";
import { requirementsOf } from "../../src/generate/project/python-requirements.ts";
import { rust } from "../../src/generate/project/rust.ts";
import { findRuns } from "../../src/generate/project/typescript/test-command.ts";
import { ReplyAssembler } from "../../src/model/assemble.ts";
import { hasCallInText } from "../../src/model/calls-in-text.ts";
import { createEmptyReply, type ToolSpec } from "../../src/model/chat.ts";
import { parseFailure, RequestFailure } from "../../src/model/failures.ts";
import { findJsonError } from "../../src/model/json-error.ts";
import { splitReasoning } from "../../src/model/reasoning.ts";
import { findLoop } from "../../src/model/runaway.ts";
import { readReply } from "../../src/model/stream.ts";
import { readCalls, type TextFormat, writeCalls } from "../../src/model/tool-formats/calls.ts";
import { readReply as readHttpReply } from "../../src/task/gate-reply.ts";
import { parseBunReport } from "../../toolchains/bun/report.ts";
import { parseGoReport } from "../../toolchains/go/report.ts";
import { addJestCanaries, parseJestReport } from "../../toolchains/jest.ts";
import { parseNodeReport } from "../../toolchains/node/report.ts";
import { parsePytestReport } from "../../toolchains/python/report.ts";
import { parseCargoReport } from "../../toolchains/rust/report.ts";
import { parseXCTestReport } from "../../toolchains/swift/report.ts";

export type Parser = {
  name: string;
  parse(text: string): unknown;
  /** What its patterns look for. */
  tokens: string[];
  /** Text with `§` at a place that random tokens would seldom reach. */
  frames?: string[];
  /** All that it may throw. */
  error?: new (
    ...parts: never[]
  ) => Error;
};

/** What any parser may stumble over, besides its own tokens. */
export const COMMON_TOKENS = [..." \n\r\"'`\\{[(<.-a1", "\ud800"];

export const framesOf = ({ frames = [] }: Parser) => ["§", ...frames];
export const fill = (frame: string, text: string) => frame.split("§").join(text);

const tokens = (list: string) => list.split("¦");
const filesOf = (text: string, ...paths: string[]) => new Map(paths.map((path) => [path, textFile(text)]));

function inChunks(text: string): Buffer[] {
  const bytes = Buffer.from(text);
  return Array.from({ length: Math.ceil(bytes.length / 64) }, (_, at) =>
    bytes.subarray(at * 64, at * 64 + 64),
  );
}

const properties = { path: { type: "string" }, options: { type: "object" } };
const TOOLS: ToolSpec[] = [{ type: "function", function: { name: "save", parameters: { properties } } }];
const readAndReplay = (format: TextFormat) => (text: string) =>
  writeCalls(format, readCalls(format, text, TOOLS).calls);

const OPTIONS = ["Aster: text only", "Birch: reads images", "Stop the server"];
const WORKERS = ["wren", "heron"];
const PROSE = "Answer: ¦, ¦ or ¦not ¦so ¦- ¦";
const JUNIT = tokens(
  '<testsuite>¦</testsuite>¦<testcase name="a">¦</testcase>¦<failure/>¦<![CDATA[¦<!--¦<?xml¦&#1¦ a="',
);
const JUNIT_FRAMES = ["<testsuite>§</testsuite>", "<testsuite><testcase §/></testsuite>"];
const STACK = "  at ¦node:¦/node_modules/¦";

/** Every parser of ours that reads what a model, a server, a test runner or a user wrote. */
export const PARSERS: Parser[] = [
  {
    name: "tool calls as XML",
    parse: readAndReplay("xml"),
    tokens: tokens(
      "<tool_call>¦</tool_call>¦<function=save>¦</function>¦<parameter=path>¦</parameter>¦</path>¦</a¦```",
    ),
    frames: ["<function=save><parameter=options>§</parameter></function>"],
  },
  {
    name: "tool calls as JSON",
    parse: readAndReplay("json"),
    tokens: tokens(
      '<tool_call>¦</tool_call>¦<tool_response>¦{"name":¦"save"¦"arguments":¦}¦{"name":"save"}¦```',
    ),
    frames: ['<tool_call>{"name":"save","arguments":{"a":§}}', '{"name":"save","arguments":"{\\"a\\":§}"}'],
  },
  { name: "JSON syntax errors", parse: findJsonError, tokens: tokens('{"a":¦}¦]¦,¦\\u'), frames: ['["§"]'] },
  {
    name: "attempted calls in prose",
    parse: (text) => hasCallInText(text, ["book_room", "run"], ["floor"]),
    tokens: tokens("book_room¦`run` ¦name:¦floor=¦I will call ¦which ¦a_b(¦ with "),
  },
  {
    name: "reasoning",
    parse: splitReasoning,
    tokens: tokens("<think>¦</think>¦[THINK]¦[/THINK]¦<|channel>thought"),
  },
  {
    name: "the stream of a reply",
    async parse(text) {
      await readReply(
        (async function* () {
          yield* inChunks(text);
        })(),
        new ReplyAssembler(),
        () => 0,
      );
    },
    tokens: [
      ...tokens('data: ¦error: ¦event: error\n¦[DONE]¦data: {"choices":[{"delta":{"content":"a "}}]}\n\n'),
      'data: {"choices":[{"delta":{"tool_calls":[{"function":{"name":"f","arguments":"{ "}}]}}]}\n\n',
    ],
    frames: ['data: {"choices":[{"delta":{"tool_calls":[{"function":{"arguments":§}}]}}]}', '{"error":§}'],
    error: RequestFailure,
  },
  {
    name: "a server's error",
    parse: (text) => parseFailure(400, { error: { code: text, message: text } }),
    tokens: tokens("model¦context length¦n_ctx¦does not match the expected "),
  },
  { name: "the loop detector", parse: findLoop, tokens: tokens("Wait, step ¦. ¦0,¦```\n¦;") },
  {
    name: "a choice",
    parse: (text) => answers.readChoice(text, OPTIONS),
    tokens: tokens(`${PROSE}A¦Birch¦\\boxed{¦\u0301\u0316`),
    frames: ["- A x\nor B,\n§"],
  },
  {
    name: "a list or an order",
    parse: (text) => [answers.readList(text, OPTIONS), answers.readOrder(text, OPTIONS)],
    tokens: tokens(`${PROSE}B\n¦CAB¦impossible`),
  },
  {
    name: "a name or a verdict",
    parse: (text) => [answers.readName(text, WORKERS), answers.readVerdict(text)],
    tokens: tokens(`${PROSE}wren ¦yes ¦none¦cannot `),
  },
  {
    name: "a number or a rating",
    parse: (text) => [answers.readNumber(text, "In 2038?"), answers.readRating(text)],
    tokens: tokens(`${PROSE} 046¦/10¦ + ¦ = ¦2038-01-19`),
  },
  {
    name: "a plan",
    parse: (text) => readAssignments(text, OPTIONS, WORKERS),
    tokens: tokens(`${PROSE}A: ¦wren¦heron\n¦ and `),
  },
  {
    name: "an echo of the prompt",
    parse: (text) => withoutEcho(text, "Pick the one worker for this request."),
    tokens: tokens("pick the one ¦worker for this request. "),
  },
  {
    name: "a needle's code",
    parse: (content) =>
      markNeedle(
        { code: null, needles: [], lookAlikes: [], isFirst: true, isCounted: true },
        { ...createEmptyReply("stop"), content },
      ),
    tokens: tokens("483921¦,¦none¦*¦not ¦ or"),
  },
  {
    name: "code blocks",
    parse: (text) => codeOfAnswer(text, { source: "func Add() {}", tests: "Add()" }),
    tokens: tokens("```go\n¦```\n¦~¦func Add¦use ¦a::¦/*¦//¦}¦file: "),
  },
  {
    name: "an edit",
    parse: (text) => replaceOnce(Buffer.from(text), "a\n b", "c"),
    tokens: tokens("a\r\n¦b¦\t"),
    error: ToolInputError,
  },
  {
    name: "a battery",
    parse: (text) => parseBattery(text, "mine.md"),
    tokens: tokens("#¦|¦### a | b\n¦> expected:¦```\n¦<!--¦-->¦*¦>"),
    frames: ["### a | b\nAsk §\n> expected: c", "### a | b\nAsk\n§\n> expected: §"],
    error: UsageError,
  },
  {
    name: "a judge's verdict",
    parse: (text) => readJudgement(text, text),
    tokens: tokens('}¦{"reason":¦"score":¦,¦/10'),
    frames: ["§}", '{"reason":"r","score":"§"}'],
  },
  {
    name: "the sandbox's channel",
    parse: (text) => inChunks(text).find(replyReader("token")),
    tokens: tokens("token¦token 0 1\n¦timeout¦\0"),
  },
  {
    name: "an HTTP head",
    parse: (text) => readHttpReply("GET /", text, "", ""),
    tokens: tokens("HTTP/1.1 200¦\r\n¦a: ¦__proto__:"),
  },
  { name: "text for a terminal", parse: oneLine, tokens: tokens("\u001b¦\u001b[¦\u001b]¦;¦\u0007") },
  {
    name: "go test",
    parse: parseGoReport,
    tokens: tokens('{"Action":"run","Test":"a"}\n¦{"Action":"pass","Test":"a"}\n¦FAIL\t¦ [build failed]'),
  },
  {
    name: "cargo test",
    parse: parseCargoReport,
    tokens: tokens(
      ' Running ¦ (¦{ "type": "test", "event": "ok", "name": "a" }\n¦error: could not compile `a`¦\\n',
    ),
    frames: ['{ "type": "test", "event": "failed", "name": "a", "stdout": "§" }'],
  },
  {
    name: "node --test",
    parse: parseNodeReport,
    tokens: tokens(`${STACK}{"printed":"\\n"}\n¦\\n`),
    frames: ['{"printed":"  at §"}'],
  },
  {
    name: "bun test, as JUnit",
    parse: parseBunReport,
    tokens: [...JUNIT, "(pass) ", "a.test.ts", ":"],
    frames: JUNIT_FRAMES,
  },
  {
    name: "pytest, as JUnit",
    parse: parsePytestReport,
    tokens: tokens('F¦=¦ [ 1%]¦<testcase name="aab"><failure/></testcase>'),
    frames: ["§<testsuite>§</testsuite>"],
  },
  {
    name: "Jest and Vitest",
    parse: (text) => [parseJestReport(text), addJestCanaries([{ path: "a.js", text }], () => "canary")],
    tokens: tokens(`${STACK}\\n¦test(`),
    frames: ['{"testResults":[{"name":"a","status":"failed","message":"§","assertionResults":[]}]}'],
  },
  { name: "XCTest", parse: parseXCTestReport, tokens: tokens("Test Case '¦' started ¦' passed ¦: error: ") },
  {
    name: "a failure's excerpt",
    parse: failureExcerpt,
    tokens: tokens(`${STACK}FAILED a\n¦FAIL ¦--- FAIL: ¦_ ¦ 1ms¦thread '¦/tmp/¦1 passed`),
  },
  {
    name: "a mutant's stack traces",
    parse: (text) => promptFor({ failed: ["a"], logs: [text, ""] }, new Map()),
    tokens: tokens(`  at ¦goroutine 1 \n¦a.py:1: in ¦ File "¦", line 1¦thread '¦' ¦|¦❯ `),
  },
  {
    name: "a commit's message",
    parse: (text) => cleanMessage(text, quoteDetector(["if (a >= b) {"], "")),
    tokens: tokens("- a\n¦+ a\n¦```diff\n¦<!--¦[a](http:¦http://¦cc ¦/¦#1¦, "),
  },
  {
    name: "tests in Rust source",
    parse: (text) =>
      hideInlineTests({ starter: new Map(), reference: filesOf(text, "a.rs"), hidden: new Map() }),
    tokens: tokens("#[test]¦#[cfg(test)]¦mod a {¦fn a() {}¦a::"),
  },
  {
    name: "switched-off exercises",
    parse: (text) =>
      [...LANGUAGES.values()].map(({ switchedOff }) => switchedOff && text.replace(switchedOff.marker, "")),
    tokens: tokens('#[ignore¦="¦]¦xtest'),
  },
  {
    name: "go.mod and go.work",
    parse: (text) => go.findUnits(filesOf(text, "go.work", "go.mod")),
    tokens: tokens("use ¦=>¦//¦./a"),
  },
  {
    name: "Cargo's path dependencies",
    parse: (text) => rust.findUnits(filesOf(text, "Cargo.toml")),
    tokens: tokens('path = ¦#¦"a"'),
  },
  {
    name: "Python's requirements",
    parse(text) {
      const files = filesOf(text, "setup.cfg", "setup.py", "requirements.txt");
      return [requirementsOf(files, "."), python.findUnits(files)];
    },
    tokens: tokens("install_requires=¦'test':[¦]¦,¦#¦-r ¦-e ¦ --hash=¦path="),
  },
  {
    name: "a package's test script",
    parse(test) {
      const files = filesOf(JSON.stringify({ scripts: { test } }), "package.json");
      return findRuns({ files, home: ".", packages: ["."], scope: ".", overrides: {} }, []);
    },
    tokens: tokens("vitest ¦node ¦ --outputFile¦&&¦/vitest"),
    frames: ["jest §"],
  },
];
