import { join } from "node:path";
import { z } from "zod";
import { textField } from "../../src/answer/fields.ts";
import { fingerprint } from "../../src/base/hash.ts";
import { readRecords } from "../../src/base/json-lines.ts";
import { packageRoot } from "../../src/base/paths.ts";
import type { Item } from "../../src/run/instrument.ts";
import { singleTurnInstrument } from "../single-turn.ts";
import { type Facts, loopFigures } from "./figures.ts";
import { locateLoop, repetitionOf } from "./repetition.ts";

const promptSchema = z.object({ id: textField, prompt: textField });

/** A loop is found once it has lasted this long, so a text that is to test for one must be longer. */
const LOOP = "Wait, let me check that once more. ".repeat(200);

export const loopBattery = singleTurnInstrument<Item & { prompt: string }, unknown>({
  name: "loop-battery",
  purpose: "Provoke runaway reasoning, and count the loops",
  options: z.object({}),
  window: 1024,
  repeats: 3,
  prompts: () => null,

  async items(from = join(packageRoot, "tasks/loop-battery")) {
    return readRecords(from, promptSchema).map(({ id, prompt }) => {
      const hash = fingerprint(prompt);
      return { id, prompt, hash, askedHash: hash, groups: {} };
    });
  },

  ask: ({ prompt }) => ({ messages: [{ role: "user", content: prompt }] }),

  mark(_, reply) {
    const { reasoning, content, finish } = reply;
    const loop = locateLoop(reply);
    const facts: Facts = {
      // Only the start, since the moment at which we hang up on a loop varies.
      replyHash: fingerprint(loop ? (reasoning + content).slice(0, 1200) : reasoning + content),
      reasoningRepetition: reasoning.trim() ? repetitionOf(reasoning) : undefined,
      answerRepetition: content.trim() ? repetitionOf(content) : undefined,
      loop,
    };
    if (!loop) return { score: finish === "stop" && content.trim() !== "" ? 1 : 0, facts };
    const detail = `from token ${loop.startToken}, in the ${loop.part}: "${loop.round}"`;
    return { score: 0, cause: "runaway", detail, flags: ["runaway"], facts };
  },

  figures: loopFigures,

  controls: () => [
    {
      name: "reference",
      steps: ["I do not think that this can be done as it is stated."],
      problemWith: ({ score }) => (score < 1 ? "A short answer is taken for a loop." : undefined),
    },
    {
      name: "loop",
      steps: [LOOP],
      problemWith: ({ cause }) => (cause === "runaway" ? undefined : "A loop goes unseen."),
    },
  ],
});
