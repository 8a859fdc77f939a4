import { ItemError, ItemSkipped, RunHalted } from "../../src/base/errors.ts";
import { createEmptyReply, type Model, type Reply } from "../../src/model/chat.ts";
import type { Connection } from "../../src/model/connect.ts";
import type { Attempting, Context } from "../../src/run/instrument.ts";
import { isEmptyReply } from "../single-turn.ts";
import { chatOrOverflow, doesNotFit } from "../timed-prompts/window.ts";
import { type Plan, planHaystack, promptFor, type Question, writeHaystack } from "./haystack.ts";
import type { Needle } from "./items.ts";
import type { Evidence } from "./mark.ts";
import { calibrate, charactersFor, corrected, type Ruler, roughRuler } from "./ruler.ts";

/** A depth is true to within this share. */
const TOLERANCE = 0.03;
/** No error of calibration explains a count that falls short by more than this share. */
const SHORTFALL_OF_A_CUT = 0.1;
const REPLY_ROOM = 64;

type Asking = Context & Attempting<unknown>;

/** What one run has learnt of its server, and the one haystack that it holds. */
type Session = {
  ruler?: Ruler;
  /** `wholeCount` is the server's count of a prompt on it that was not cut. */
  haystack?: { seed: string; text: string; isAsked: boolean; wholeCount?: number };
  /** The least depth that the server did not take whole. Nothing as long is sent again. */
  limit?: { depth: number; what: string };
};
const sessions = new WeakMap<Connection, Session>();

function sessionOf(connection: Connection | undefined): Session {
  const session = (connection && sessions.get(connection)) ?? {};
  if (connection) sessions.set(connection, session);
  return session;
}

/** A control's replies are written before the seed and the repeat are known, so its haystack has neither. */
export function planOf({ depth, needles, index }: Needle, draw = "control") {
  const plan = planHaystack(`${draw}:${depth}:${needles}`, needles);
  return { plan, question: plan.questions[index] as Question };
}

function measureRuler(plan: Plan, { connection, signal, settings }: Asking): Promise<Ruler> | Ruler {
  if (!connection) return roughRuler(plan);
  const countTokens = async (content: string) => {
    const messages = [{ role: "user" as const, content }];
    const request = { messages, maxTokens: 1, seed: settings.seed, signal };
    return (await chatOrOverflow(connection.model, request)).usage.promptTokens;
  };
  return calibrate(plan, countTokens, connection.deployment.window);
}

/** Ends in `context_overflow` also where the server gives way without a proper refusal. */
async function send(model: Model, content: string, serverCounts: boolean): Promise<Reply> {
  const reply = await chatOrOverflow(model, { messages: [{ role: "user", content }] }).catch((error) => {
    const isItemFault = error instanceof ItemError && !(error instanceof RunHalted);
    if (isItemFault && /context size has been exceeded/i.test(error.message))
      return createEmptyReply("context_overflow");
    throw error;
  });
  // LM Studio's overflow is a success with no text and no count. A model that is silent is still counted.
  const isBlank = reply.finish === "stop" && isEmptyReply(reply) && !reply.reasoning;
  const isUnread = isBlank && serverCounts && reply.usage.promptTokens === undefined;
  return isUnread ? createEmptyReply("context_overflow") : reply;
}

/** Asks one question, on a prompt whose length the server confirms. */
export async function askNeedle(item: Needle, context: Asking, mayResize = true): Promise<Evidence> {
  const { depth } = item;
  const { connection, model, settings, repeat } = context;
  const deployment = connection?.deployment;
  const window = deployment?.window ?? Infinity;
  const session = sessionOf(connection);
  function cut(what: string) {
    session.limit = { depth, what };
    return doesNotFit("truncated_prompt", what, depth, deployment);
  }
  if (depth + REPLY_ROOM > window) {
    const what = `A prompt of ${depth} tokens and its reply do not fit the window of ${window}.`;
    throw doesNotFit("context_overflow", what, depth, deployment);
  }
  if (session.limit && depth >= session.limit.depth)
    throw doesNotFit("truncated_prompt", session.limit.what, depth, deployment);

  const { plan, question } = planOf(item, connection && `${settings.seed}:${repeat}`);
  session.ruler ??= await measureRuler(plan, context);
  const { ruler } = session;
  if (session.haystack?.seed !== plan.seed)
    session.haystack = {
      seed: plan.seed,
      text: writeHaystack(plan, charactersFor(depth, ruler)),
      isAsked: false,
    };
  const { haystack } = session;
  const { wholeCount } = haystack;
  const isFirst = !haystack.isAsked;
  haystack.isAsked = true;

  const reply = await send(model, promptFor(haystack.text, question), ruler.isCalibrated);
  const { promptTokens, cachedTokens, completionTokens = 0 } = reply.usage;
  if (reply.finish === "context_overflow" && promptTokens === undefined) {
    if (wholeCount === undefined) throw cut(`The server refused or cut a prompt of ${depth} tokens.`);
    throw new ItemSkipped(
      "truncated_prompt",
      `The server read this haystack of ${depth} tokens whole, then refused it or counted only a part. ` +
        "Run with no other client on the server, and if its counts leave out its cache, switch that off.",
    );
  }
  // Some servers count only what they did not find in their cache, and do not say so.
  const isShort = (promptTokens ?? depth) < (1 - TOLERANCE) * depth;
  const isCacheHit = isShort && wholeCount !== undefined && cachedTokens === undefined;
  const counted = isCacheHit ? wholeCount : promptTokens;
  // The client takes such a count for an overflow, which it was only if the window was full.
  const hasOverflowed =
    reply.finish === "context_overflow" &&
    (!isCacheHit || (counted ?? depth) + completionTokens + REPLY_ROOM > window);
  const isCounted = ruler.isCalibrated && counted !== undefined;
  if (isCounted && Math.abs(counted - depth) > TOLERANCE * depth) {
    if (
      mayResize &&
      !hasOverflowed &&
      counted > Math.max((1 - SHORTFALL_OF_A_CUT) * depth, ruler.frameTokens)
    ) {
      session.ruler = corrected(ruler, depth, counted);
      session.haystack = undefined;
      return askNeedle(item, context, false).catch((error) => {
        // The count that the correction rested on may have been a cut one.
        session.ruler = ruler;
        throw error;
      });
    }
    if (counted < depth) throw cut(`The server silently cut a prompt of ${depth} tokens to ${counted}.`);
    throw new ItemError(
      "endpoint",
      `The server counts ${counted} tokens in a prompt that its earlier counts put at ${depth}. ` +
        "Check that one model answers every request.",
    );
  }
  // A server that shifts its window drops the start of the haystack while the model is still reasoning.
  if (hasOverflowed || (counted ?? depth) + completionTokens > window) {
    const what = `A prompt of ${depth} tokens and a reply of ${completionTokens} outgrew the window.`;
    throw doesNotFit("context_overflow", what, depth + completionTokens, deployment);
  }
  if (isCounted) haystack.wholeCount = counted;
  return {
    code: question.code,
    needles: question.facts.map(({ sentence }) => sentence),
    lookAlikes: plan.lookAlikes.map(({ sentence }) => sentence),
    // A resized haystack begins as the one before it did.
    isFirst: isFirst && mayResize,
    isCounted,
    isCacheHit,
  };
}
