import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setImmediate as tick } from "node:timers/promises";
import * as fc from "fast-check";
import glob from "fast-glob";
import { describe, expect, onTestFinished, test } from "vitest";
import { delta, sendEvents, startScriptedServer } from "../../test/rig/scripted-server.ts";
import { packageRoot } from "../base/paths.ts";
import { ChatClient } from "./client.ts";
import { Endpoint } from "./endpoint.ts";
import { createLoopDetector, findLoop, scanForLoop } from "./runaway.ts";

const repeatLines = (count, line) => Array.from({ length: count }, (_, index) => line(index + 1)).join("");
const OPENING = "The user wants a seating order, so I will try the options one at a time.\n\n";
const PARAGRAPH = readFileSync(join(packageRoot, "LICENSE"), "utf8");

/** The tokens streamed before the loop is detected, at one word or four characters per token, whichever is fewer. */
function countTokensUntilDetection(text) {
  const watch = createLoopDetector();
  let [sent, count] = ["", 0];
  for (const [token] of text.matchAll(/\s?[^\s]{1,4}|\s/gu)) {
    sent += token;
    count++;
    if (watch(sent)) return count;
  }
  return Infinity;
}

describe("a loop is detected within 2,000 tokens", () => {
  test.each([
    ["a short word", () => "a "],
    ["a word", () => "wait "],
    ["a long word", () => "internationalisation "],
    ["a mark", () => "!"],
    ["blank lines", () => "\n\n\n\n"],
    ["a paragraph", () => PARAGRAPH],
    ["a sentence with a rising counter", (n) => `Attempt ${n}: let me check the constraints once more. `],
    ["a short one", (n) => `Step ${n}: check again.\n`],
    ["a numbered list of one thought", (n) => `${n}. But maybe the answer is different (or not)\n`],
    ["two counters in step", (n) => `Option ${n} fails, so I try option ${n + 1}. `],
    ["a sentence with an arrow", (n) => `Attempt ${n}: fill the jug -> 15 < 30, so let me try again. `],
    ["two words", (n) => `${n}. Wait, no.\n`],
    [
      "a counter over states that cycle",
      (n) => `Step ${n}: pour it into the large jug, now (${[6, 0, 4][n % 3]}, ${[0, 6, 2][n % 3]}). `,
    ],
    ["sums that cycle", (n) => ["1 + 3 + 5 = 9\n", "3 + 5 + 7 = 15\n"][n % 2]],
    ["zeros", () => "0000"],
    ["Chinese", (n) => `第${n}次：让我再检查一下。`],
  ])("%s", (_, round) => {
    const text = OPENING + repeatLines(3000, round).slice(0, 32_000);
    expect(countTokensUntilDetection(text)).toBeLessThan(2000);
    expect(Math.abs(scanForLoop(text).start - OPENING.length)).toBeLessThan(20);
  });
});

describe("valid output is not a loop", () => {
  test.each([
    ["counting", repeatLines(3000, (n) => `${n}, `)],
    ["counting on lines", repeatLines(2000, (n) => `Line ${n}\n`)],
    ["a table", repeatLines(500, (n) => `| ${n} | user number ${n} | is active | yes |\n`)],
    ["CSV", repeatLines(600, (n) => `${n},Jo Smith,an active user account,free\n`)],
    ["test cases", repeatLines(400, (n) => `\t{name: "adds one to ${n}", in: ${n}, want: ${n + 1}},\n`)],
    ["assertions", repeatLines(500, (n) => `assert next_of(${n}) == ${n + 1}\n`)],
    [
      "boilerplate",
      repeatLines(
        200,
        (n) =>
          `// Field${n} returns the field of that number.\nfunc (r Row) Field${n}() int { return r.f[${n}] }\n\n`,
      ),
    ],
    ["YAML", repeatLines(300, (n) => `- name: worker ${n}\n  image: some image\n  restart: always\n`)],
    ["fenced sample text", `\`\`\`\n${repeatLines(400, (n) => `This is line ${n} of the sample file.\n`)}`],
    [
      "test cases in words",
      repeatLines(
        200,
        (n) => `Test case ${n}: call the endpoint with id ${n} and expect a valid response.\n`,
      ),
    ],
    ["spaced CSV", repeatLines(300, (n) => `${n}, Test User ${n}, Example Street ${n}, London\n`)],
    ["log lines", repeatLines(300, (n) => `INFO worker ${n} started and is ready for work\n`)],
    ["a grid", repeatLines(30, () => `[${repeatLines(30, () => '".", ')}],\n`)],
    ["literals", repeatLines(600, () => "false, ")],
    ["empty rows", repeatLines(100, () => "<tr><td></td><td></td></tr>\n")],
    ["a room", repeatLines(60, () => `#${".".repeat(40)}#\n`)],
    ["a zeroed matrix", repeatLines(40, () => `[${repeatLines(40, () => "0, ")}],\n`)],
    ["worked sums", repeatLines(400, (n) => `The square of ${n} is ${n * n}. `)],
    ["a times table", repeatLines(400, (n) => `Seven times ${n} makes ${7 * n} in all.\n`)],
    [
      "a countdown song",
      repeatLines(
        99,
        (n) => `${101 - n} jars of jam on the shelf. Take one down, and ${100 - n} are left.\n`,
      ),
    ],
    ["FizzBuzz", repeatLines(2000, (n) => `${`${n % 3 ? "" : "Fizz"}${n % 5 ? "" : "Buzz"}` || n}\n`)],
    ["a file quoted twice", PARAGRAPH.replaceAll("\n", " ") + PARAGRAPH + PARAGRAPH],
  ])("%s", (_, text) => expect(scanForLoop(text)).toBeUndefined());

  test("any file of any bundled task, as a reply or in a tool call", () => {
    const files = glob.sync("tasks/**/*", {
      cwd: packageRoot,
      absolute: true,
      ignore: ["**/decoys/**", "**/hidden/**"],
    });
    const isCut = (text) => scanForLoop(text) || scanForLoop(JSON.stringify(text), { isCode: true });
    expect(files.filter((file) => file.includes("/reference/")).length).toBeGreaterThan(50);
    expect(files.filter((file) => file.includes("/reference/") && isCut(readFileSync(file, "utf8")))).toEqual(
      [],
    );
  });
});

test("any text, repeated for long enough, is a loop that starts where the repeating does", async () => {
  await fc.assert(
    fc.property(
      fc.string({ unit: "grapheme" }),
      fc.string({ unit: "grapheme", maxLength: 60 }),
      (opening, rest) => {
        const round = ` again ${rest}.`;
        const loop = findLoop(opening + round.repeat(Math.ceil(8000 / round.length)));
        expect(loop.start).toBeLessThanOrEqual(opening.length + round.length);
      },
    ),
    { numRuns: 50 },
  );
});

test.each([
  ["reasoning", (text) => ({ reasoning_content: text })],
  ["an answer", (text) => ({ content: text })],
  [
    "a tool call",
    (text) => ({ tool_calls: [{ index: 0, function: { name: "write_file", arguments: text } }] }),
  ],
])("the client aborts the request on a loop in %s", async (_, part) => {
  let sent = 0;
  const server = await startScriptedServer(async (_, response) => {
    for (; sent < 8000 && !response.destroyed; sent++) {
      sendEvents(response, [delta(part("wait "))], { end: false });
      await tick();
    }
  });
  onTestFinished(() => server.close());
  const options = { server: "unknown", fields: {}, timeoutSeconds: 60, window: { needed: 1024 } };
  const reply = await new ChatClient({ endpoint: new Endpoint(server.endpoint), ...options }).chat({
    messages: [{ role: "user", content: "Hi" }],
  });
  expect([reply.finish, server.requests.length]).toEqual(["runaway", 1]);
  expect(sent).toBeLessThan(2000);
});
