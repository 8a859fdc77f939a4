import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { delta } from "../../test/rig/scripted-server.ts";
import { ReplyAssembler } from "./assemble.ts";
import { normalizeEndpoint } from "./endpoint.ts";
import { parseFailure, RequestFailure } from "./failures.ts";
import { splitReasoning } from "./reasoning.ts";
import { readReply } from "./stream.ts";

describe("splitReasoning", () => {
  test.each([
    ["\n<think>a</think>\n\nb", "a", "b"],
    ["<think>a, and the answer is b", "a, and the answer is b", ""],
    ["a\n</think>\nb", "a", "b"],
    ["<think></think><think>a</think>b", "a", "b"],
    ["[THINK]a[/THINK]b", "a", "b"],
    ["<|channel>thought\na<channel|>b", "a", "b"],
    ["Strip `</think>` first.", "", "Strip `</think>` first."],
    ["It wraps them in <think> and </think> tags.", "", "It wraps them in <think> and </think> tags."],
  ])("%j", (content, reasoning, answer) => {
    expect(splitReasoning(content)).toMatchObject({ reasoning, answer });
  });

  test("round-trips any reasoning and answer", async () => {
    const prose = fc.string().map((text) => text.replace(/[<[]/g, "").trim());
    await fc.assert(
      fc.property(prose, prose, (reasoning, answer) => {
        expect(splitReasoning(`<think>${reasoning}</think>${answer}`)).toMatchObject({ reasoning, answer });
        expect(splitReasoning(answer)).toMatchObject({ reasoning: "", answer });
      }),
    );
  });
});

describe("the stream reader", () => {
  test("gives the same reply wherever the bytes are split, with keep-alives and either line end", async () => {
    const pieces = fc.array(fc.string({ unit: "grapheme" }), { maxLength: 8 });
    await fc.assert(
      fc.property(
        pieces,
        pieces,
        fc.integer({ min: 1, max: 40 }),
        fc.constantFrom("\n", "\r\n"),
        async (text, parts, size, end) => {
          const chunks = [
            ...text.map((content) => delta({ content })),
            delta({ tool_calls: [{ index: 0, id: "a", function: { name: "f" } }] }),
            ...parts.map((part) => delta({ tool_calls: [{ index: 0, function: { arguments: part } }] })),
            delta({}, "stop"),
          ];
          const bytes = Buffer.from(
            chunks.map((chunk) => `:${end}${end}data: ${JSON.stringify(chunk)}${end}${end}`).join(""),
          );
          const body = Array.from({ length: Math.ceil(bytes.length / size) }, (_, at) =>
            bytes.subarray(at * size, (at + 1) * size),
          );
          const reply = new ReplyAssembler();
          await readReply(body, reply, () => 0);
          expect([reply.content, reply.calls, reply.finishReason]).toEqual([
            text.join(""),
            [{ id: "a", name: "f", arguments: parts.join("") }],
            "stop",
          ]);
        },
      ),
    );
  });

  test("throws nothing but a request failure, whatever JSON comes", async () => {
    await fc.assert(
      fc.property(fc.jsonValue(), fc.integer({ min: 200, max: 599 }), (value, status) => {
        expect(parseFailure(status, value)).toBeInstanceOf(RequestFailure);
        try {
          new ReplyAssembler().add({ choices: [{ delta: value }] }, 0);
        } catch (error) {
          expect(error).toBeInstanceOf(RequestFailure);
        }
      }),
    );
  });
});

describe("normalizeEndpoint", () => {
  test.each([
    ["localhost:8080", "http://localhost:8080/v1"],
    [" HTTP://Box:8080/ ", "http://box:8080/v1"],
    ["http://box:1234/v1/", "http://box:1234/v1"],
    ["box:1234/v1/chat/completions", "http://box:1234/v1"],
    ["https://box/openai/v1/chat/completions", "https://box/openai/v1"],
    ["[::1]:8000", "http://[::1]:8000/v1"],
  ])("%s", (given, base) => expect(normalizeEndpoint(given)).toBe(base));

  test.each(["8080", "ftp://box", "http://", "http://me:hunter2@box", "http://box/v1?key=hunter2"])(
    "refuses %s",
    (given) => {
      expect(() => normalizeEndpoint(given)).toThrow(/^(?!.*hunter2)The endpoint/);
    },
  );
});

test.each([{ reasoning: "Hm" }, { tool_calls: [{ function: { name: "f" } }] }])(
  "%j is a first token",
  (first) => {
    const reply = new ReplyAssembler();
    for (const [at, part] of [{ role: "assistant", content: "" }, first, { content: "Four" }].entries())
      reply.add(delta(part), 100 * at);
    expect(reply.measureUsage(300).firstTokenMs).toBe(100);
  },
);
