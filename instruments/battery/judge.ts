import pLimit from "p-limit";
import { z } from "zod";
import { ItemError, UsageError } from "../../src/base/errors.ts";
import { clip, oneLine } from "../../src/base/text.ts";
import type { Reply } from "../../src/model/chat.ts";
import type { Connection } from "../../src/model/connect.ts";
import { identitySchema } from "../../src/model/identity.ts";
import { ADAPTERS } from "../../src/model/servers/registry.ts";
import type { Context } from "../../src/run/instrument.ts";
import type { Question } from "./items.ts";
import { judgeMessages } from "./judge-prompt.ts";
import { adviceForJudge, connectJudge } from "./judge-server.ts";
import type { Options } from "./options.ts";
import { readVerdict, type Verdict, verdictSchema } from "./verdict.ts";

/** All that makes two judges the same one. It is stored with each grade. */
export const pinSchema = z.object({
  model: z.string(),
  weights: identitySchema,
  seed: z.number(),
  rubric: z.string(),
});
export type Pin = z.infer<typeof pinSchema>;

/** The judge's own failure, as against its server's. */
export class NoVerdict extends ItemError {}

const TRIES = 3;

const VERDICT_FORMAT = {
  response_format: {
    type: "json_schema",
    json_schema: { name: "verdict", strict: true, schema: z.toJSONSchema(verdictSchema) },
  },
};

function describeFailure({ finish, content }: Reply): string {
  if (finish === "max_tokens") return "was cut off: raise --judge-max-tokens";
  if (finish === "context_overflow") return "did not fit its window: raise --judge-context";
  if (finish !== "stop") return `ended in a ${finish}: choose another judge`;
  return `was "${clip(oneLine(content), 200)}": choose another judge`;
}

/** Loads its model at the first answer, and not before. */
export class Judge {
  // A failure to connect is kept too, or each answer would wait for it anew.
  private connection?: Promise<Connection>;
  private readonly inTurn;

  constructor(
    private readonly name: string,
    private readonly context: Context<Options>,
  ) {
    this.inTurn = pLimit(context.settings.concurrency);
  }

  /** Throws an ItemError, and never gives a 0, when the judge or its server fails. */
  async grade(question: Question, answer: string, seed: number): Promise<Verdict & { pin: Pin }> {
    try {
      return await this.inTurn(() => this.askUntilReadable(question, answer, seed));
    } catch (error) {
      if (error instanceof NoVerdict || !(error instanceof ItemError || error instanceof UsageError))
        throw error;
      throw new ItemError("judge", `The judge ${this.name} failed. ${adviceForJudge(error)}`, {
        cause: error,
      });
    }
  }

  private async askUntilReadable(question: Question, answer: string, seed: number) {
    this.connection ??= connectJudge(this.name, this.context);
    const { model, deployment, isSameModel } = await this.connection;
    for (let tries = 1; ; tries++) {
      // A grammar can cramp a judge that reasons first, so it is the last resort, on servers known to take one.
      const isConstrained = tries === TRIES && ADAPTERS[deployment.server].supportsResponseFormat;
      const fields = isConstrained ? VERDICT_FORMAT : undefined;
      const messages = judgeMessages(question, answer, seed, tries > 1);
      const reply = await model.chat({ messages, seed, fields, signal: this.context.signal });
      if (reply.model && !isSameModel(reply.model))
        throw new ItemError("judge", `${reply.model} answered in its place. Check which model is loaded.`);
      const verdict = reply.finish === "stop" ? readVerdict(reply.content, answer) : undefined;
      const pin = {
        model: deployment.model,
        weights: deployment.identity,
        seed,
        rubric: question.rubric.hash,
      };
      if (verdict) return { ...verdict, pin };
      if (tries < TRIES) continue;
      throw new NoVerdict(
        "judge",
        `The judge ${this.name} gave no score from 0 to 10 in ${TRIES} tries. Its last reply ${describeFailure(reply)}, and regrade the run.`,
      );
    }
  }
}
