import { z } from "zod";
import type { Message, Reply, ToolSpec } from "../src/model/chat.ts";
import type { Context, Instrument, Item } from "../src/run/instrument.ts";
import type { Scored, Turn } from "../src/run/records.ts";

/** A grade, with what may be left out. */
export type Mark = Pick<Scored, "score"> & Partial<Omit<Scored, "status">>;

export type SingleTurn<I extends Item, Options> = Omit<
  Instrument<I, null, Options>,
  "evidence" | "attempt" | "grade"
> & {
  ask(item: I, context: Context<Options>): { messages: Message[]; tools?: readonly ToolSpec[] };
  /** The reply's `content` holds no reasoning. A reply that is empty or was cut short comes here too. */
  mark(item: I, reply: Reply, context: Context<Options>): Mark | Promise<Mark>;
};

export function isEmptyReply({ content, toolCalls }: Reply): boolean {
  return content.trim() === "" && toolCalls.length === 0;
}

export function lastReplyOf(transcript: readonly Turn[]): Reply {
  const reply = transcript.findLast((turn) => turn.role === "assistant");
  if (!reply) throw new Error("The stored attempt has no reply.");
  return reply;
}

/** An instrument that asks one question and marks the reply. */
export function singleTurnInstrument<I extends Item, Options>({
  ask,
  mark,
  ...rest
}: SingleTurn<I, Options>): Instrument<I, null, Options> {
  return {
    ...rest,
    // The transcript holds all there is.
    evidence: z.null(),

    async attempt(item, context) {
      await context.model.chat(ask(item, context));
      return null;
    },

    async grade(item, { transcript }, context) {
      const reply = lastReplyOf(transcript);
      const grade: Scored = {
        status: "scored",
        checks: [],
        flags: [],
        ...(await mark(item, reply, context)),
      };
      if (reply.finish === "unparseable") grade.flags = [...grade.flags, "malformed_arguments"];
      if (grade.score === 1) return grade;
      if (reply.finish !== "stop") return { ...grade, cause: reply.finish };
      return isEmptyReply(reply) ? { ...grade, cause: "empty", detail: "the model gave no answer" } : grade;
    },
  };
}
