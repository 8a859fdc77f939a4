import { readFileSync } from "node:fs";
import { expect, onTestFinished, test } from "vitest";
import { createEmptyReply } from "../../src/model/chat.ts";
import { benchInProcess } from "../../test/rig/bench-in-process.ts";
import { chunksOf, delta, sendEvents, startScriptedServer } from "../../test/rig/scripted-server.ts";
import { locateLoop, repetitionOf } from "./repetition.ts";

const PROSE = readFileSync(new URL("../../LICENSE", import.meta.url), "utf8");

async function run(script, ...args) {
  const server = await startScriptedServer(script);
  onTestFinished(() => server.close());
  const { stdout } = await benchInProcess([
    "loop-battery",
    "run",
    "jugs",
    "no-solution",
    "--endpoint",
    server.endpoint,
    "--json",
    ...args,
  ]);
  return { ...JSON.parse(stdout), seeds: server.requests.map(({ seed }) => seed) };
}

test("each of three runs has its own seed, and loops are counted and located", async () => {
  const looping = [
    delta({ reasoning_content: PROSE }),
    ...Array(400).fill(delta({ reasoning_content: "Hm, once more. " })),
  ];
  const script = (body, response) =>
    body.seed === 43 ? sendEvents(response, looping, { end: false }) : `No way, says seed ${body.seed}.`;
  const { score, metrics, items, seeds } = await run(script, "--temperature", "0.6");
  expect(seeds).toEqual([42, 42, 43, 43, 44, 44]);
  expect([score, metrics.runawayRate, metrics.identicalPrompts]).toEqual([2 / 3, 1 / 3, 0]);
  expect(items[2]).toMatchObject({
    score: 0,
    cause: "runaway",
    flags: ["runaway"],
    detail: expect.stringContaining("in the reasoning"),
  });
  expect(metrics.loopStartToken / (PROSE.length / 4)).toBeCloseTo(1.2, 0);
  expect(metrics.tokensWasted).toBeGreaterThan(2400);
});

test("greedy runs that come out the same are called so", async () => {
  expect((await run(() => "It cannot be done.")).notes).toContainEqual(
    expect.stringMatching(/identical for 2 prompts.*greedy/),
  );
});

test("the token cap and silence score 0, and are not loops", async () => {
  const script = (body, response) =>
    body.seed === 42
      ? sendEvents(response, [delta({ reasoning: PROSE }, "length"), chunksOf("", body)[1]])
      : "";
  const { score, metrics, items } = await run(script, "--repeats", "2");
  expect([score, metrics.runawayRate, items.map(({ cause }) => cause)]).toEqual([
    0,
    0,
    ["max_tokens", "max_tokens", "empty", "empty"],
  ]);
});

test("a loop that the server ended is located too, by the server's count where there is one", () => {
  const reply = {
    ...createEmptyReply("runaway"),
    content: `It is${" no".repeat(30)}`,
    usage: { completionTokens: 64 },
  };
  expect(locateLoop(reply)).toEqual({ part: "answer", round: "no", startToken: 4, wastedTokens: 60 });
});

test("repetition is the share of phrases used before", () => {
  expect([repetitionOf(""), repetitionOf("one two three four five six")]).toEqual([0, 0]);
  expect(repetitionOf("Try 1 now. Try 2 now. Try 3 now. Try 4 now.")).toBe(1 - 3 / 8);
});

test("a reply that circles in no fixed order until its cap is a loop too", () => {
  const thoughts = [
    "Perhaps the first seat is the one that is wrong. ",
    "No, I have already ruled that out above. ",
  ];
  const reasoning = Array.from(
    { length: 400 },
    (_, index) => thoughts[Math.floor(Math.sqrt(index * 1000)) % 2],
  ).join("");
  expect(locateLoop({ ...createEmptyReply("max_tokens"), reasoning })).toMatchObject({ part: "reasoning" });
});
