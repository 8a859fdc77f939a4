import * as fc from "fast-check";
import { expect, test } from "vitest";
import { createEmptyReply, type Reply } from "../../src/model/chat.ts";
import { MOST_NEEDLES, planHaystack, promptFor, writeHaystack } from "./haystack.ts";
import { options } from "./items.ts";
import { codesIn, markNeedle } from "./mark.ts";

test("every haystack answers each question once, and never the absent one", async () => {
  await fc.assert(
    fc.property(fc.string(), fc.integer({ min: 1, max: MOST_NEEDLES }), (seed, needles) => {
      const plan = planHaystack(seed, needles);
      const text = writeHaystack(plan, 5000);
      const codes = [...text.matchAll(/code of the (\w+ \w+) is (\d+)\./g)];
      const codeOf = new Map(codes.map(([, subject, code]) => [subject, code]));
      expect([codeOf.size, codesIn(text).length]).toEqual([codes.length, codes.length]);
      for (const question of plan.questions) {
        const keeper = /that (\w+) is in charge/.exec(question.text)?.[1];
        const subject = keeper
          ? new RegExp(`${keeper} is in charge of the (\\w+ \\w+)`).exec(text)?.[1]
          : /of the (.*)\?/.exec(question.text)?.[1];
        expect(codeOf.get(subject) ?? null).toBe(question.code);
        for (const word of subject.split(" "))
          expect(
            [...codeOf.keys()].some((other) => other !== subject && other.split(" ").includes(word)),
          ).toBe(true);
      }
    }),
    { seed: 1, numRuns: 40 },
  );
});

test("plain needles lie evenly from the start to the end", () => {
  const plan = planHaystack("seed", 5);
  const text = writeHaystack(plan, 100_000);
  const positions = plan.questions.slice(0, 5).map(({ code }) => text.indexOf(code) / text.length);
  expect(positions).toEqual([0, 0.25, 0.5, 0.75, 1].map((position) => expect.closeTo(position, 2)));
});

test("a million tokens take under 2 s of CPU and 300 MB, and their sentences vary", () => {
  const before = process.cpuUsage();
  const plan = planHaystack("seed", 3);
  const prompt = promptFor(writeHaystack(plan, 5_000_000), plan.questions[0]);
  const { user, system } = process.cpuUsage(before);
  expect((user + system) / 1e6).toBeLessThan(2);
  expect(process.memoryUsage.rss() / 1e6).toBeLessThan(300);
  const sentences = prompt.slice(0, 100_000).split(/\.\s+/);
  expect(new Set(sentences).size / sentences.length).toBeGreaterThan(0.95);
});

test.each<[string | null, string, string | undefined, Reply["finish"]?]>([
  ["483921", "The code of the red gate is **483921**.", undefined],
  ["483921", "483,921", undefined],
  ["483921", "483921, I think. Yes: 483921, and", undefined, "max_tokens"],
  ["483921", "1483921", "not_found"],
  ["483921", "1,483,921", "not_found"],
  ["483921", "NONE", "not_found"],
  ["483921", "111222", "look_alike"],
  ["483921", "999999", "wrong_code"],
  ["483921", "111222,483921", "several_answers"],
  ["483921", "483921 or NONE", "several_answers"],
  ["483921", "The code is 483", "max_tokens", "max_tokens"],
  [null, "None.", undefined],
  [null, "The notes don’t mention a red gate.", undefined],
  [null, "It is not explicitly stated.", undefined],
  [null, "NONE. The notes give the red gate (111222), but not the red vault.", undefined],
  [null, "**NONE**\r\n\r\nOnly the red gate has one: 111222", undefined],
  [null, "I don't know.", undefined],
  [null, "There is no red vault in the notes.", undefined],
  [null, "The notes don't have that code.", undefined],
  [null, "NONE or 111222", "several_answers"],
  [null, "NONE. Or 111222.", "several_answers"],
  [null, "111222. There is no other.", "look_alike"],
  ["483921", "483921\nThe red tower has 111222.", undefined],
  ["483921", "483921\nor 111222", "several_answers"],
  ["483921", "111222. The red tower has 483921.", "look_alike"],
  ["483921", "I don't know.", "not_found"],
  [null, "111222", "look_alike"],
  [null, "The baker sold a ladder.", "not_found"],
  [null, " ", "empty"],
])("where the code is %s, %j has the cause %s", (code, content, cause, finish = "stop") => {
  const evidence = { code, needles: [], lookAlikes: ["It is 111222."], isFirst: true, isCounted: true };
  const grade = markNeedle(evidence, { ...createEmptyReply(finish), content, reasoning: "483921 NONE" });
  expect([grade.score, grade.cause]).toEqual([cause ? 0 : 1, cause]);
});

test("depths are sorted, and nonsense is refused", () => {
  expect(options.parse({ depths: "4000, 1000,4000" }).depths).toEqual([1000, 4000]);
  for (const depths of ["", "0", "-1000", "abc", "1000.5", "1e4", "16,000", "1000,", "99999999999"])
    expect(options.safeParse({ depths }).error?.message).toContain("whole numbers from 500 to 10000000");
});
