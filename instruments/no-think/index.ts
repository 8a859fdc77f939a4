import { join } from "node:path";
import { z } from "zod";
import { textField } from "../../src/answer/fields.ts";
import { readNumber } from "../../src/answer/read.ts";
import { fingerprint } from "../../src/base/hash.ts";
import { readRecords } from "../../src/base/json-lines.ts";
import { memoize } from "../../src/base/memoize.ts";
import { packageRoot } from "../../src/base/paths.ts";
import type { Reply } from "../../src/model/chat.ts";
import type { Connection } from "../../src/model/connect.ts";
import { findThinkSwitch, hasReasoned, type ThinkingSupport } from "../../src/model/think-switch.ts";
import type { Instrument, Item } from "../../src/run/instrument.ts";
import { isEmptyReply } from "../single-turn.ts";
import { type ArmFacts, noThinkFigures, switchSchema } from "./figures.ts";

const INSTRUCTION = "End your reply with the answer as a number.";

const answer = z.union([z.number(), textField.regex(/^-?\d+(\.\d+)?$/).transform(Number)], {
  error: "must be a number",
});
const promptSchema = z.object({ id: textField, prompt: textField, answer });

type Question = Item & z.infer<typeof promptSchema> & { position: number };

/** `order` names the arm of each reply in the transcript. */
const evidenceSchema = switchSchema.extend({ order: z.array(z.enum(["on", "off"])) });

// Once for a run. Its questions are also the warm-up of both arms.
const thinkingOf = memoize(
  ({ connection, signal }: { connection: Connection; signal: AbortSignal }) =>
    findThinkSwitch(connection.model, connection.deployment.server, signal),
  ({ connection }) => connection,
);

function measure(reply: Reply, question: Question): ArmFacts {
  const given = reply.finish !== "stop" ? [] : readNumber(reply.content, question.prompt);
  const right = given.length === 1 && given[0] === question.answer ? 1 : 0;
  return {
    right,
    ms: reply.usage.totalMs,
    tokens: reply.usage.completionTokens,
    hasReasoned: hasReasoned(reply),
    finish: reply.finish,
  };
}

export const noThink: Instrument<Question, z.infer<typeof evidenceSchema>> = {
  name: "no-think",
  purpose: "Ask the same prompts with reasoning on and off, and weigh the time against the accuracy",
  options: z.object({}),
  evidence: evidenceSchema,
  window: 1024,
  runsAlone: true,
  setsThinking: true,
  prompts: () => INSTRUCTION,

  async items(from = join(packageRoot, "tasks/no-think")) {
    return readRecords(from, promptSchema).map(({ id, prompt, answer }, position) => {
      return {
        id,
        prompt,
        answer,
        position,
        askedHash: fingerprint(prompt),
        hash: fingerprint([prompt, answer]),
        groups: {},
      };
    });
  },

  async attempt({ prompt, position }, { model, connection, repeat, signal }) {
    const thinking: ThinkingSupport = connection
      ? await thinkingOf({ connection, signal })
      : { state: "never" };
    const ask = (arm = {}) =>
      model.chat({ messages: [{ role: "user", content: `${prompt}\n\n${INSTRUCTION}` }], ...arm });
    // A model that did not reason on the test question may yet on these, so both arms run if there is a switch.
    if (!thinking.off) {
      await ask();
      return { state: thinking.state, order: ["off"] };
    }
    // The second arm finds the prompt in the server's cache, so each goes first half of the time.
    const order = (position + repeat) % 2 === 0 ? (["on", "off"] as const) : (["off", "on"] as const);
    for (const arm of order) await ask({ on: {}, ...thinking }[arm]);
    return { state: thinking.state, name: thinking.name, order: [...order] };
  },

  async grade(question, { evidence: { order, ...thinking }, transcript }) {
    const replies = transcript.filter((turn) => turn.role === "assistant");
    const [on, off] = [replies[order.indexOf("on")], replies[order.indexOf("off")]];
    if (!off) throw new Error("The stored attempt has no reply.");
    const facts = { ...thinking, on: on && measure(on, question), off: measure(off, question) };
    const checks = order.map((arm) => ({
      name: on ? `reasoning ${arm}` : "answer",
      passed: facts[arm]?.right === 1,
    }));
    const grade = { status: "scored" as const, score: facts.off.right, checks, flags: [], facts };
    if (grade.score === 1) return grade;
    if (off.finish !== "stop") return { ...grade, cause: off.finish };
    return isEmptyReply(off)
      ? { ...grade, cause: "empty" }
      : { ...grade, cause: "wrong", detail: `expected ${question.answer}` };
  },

  figures: noThinkFigures,

  controls: ({ answer }) => [
    {
      name: "reference",
      steps: [`The answer is ${answer}.`],
      problemWith: ({ score }) => (score < 1 ? "The right answer is not read." : undefined),
    },
    {
      name: "wrong",
      steps: [`The answer is ${answer + 1}.`],
      problemWith: ({ score }) => (score > 0 ? "A wrong answer passes." : undefined),
    },
  ],
};
