import { randomInt } from "node:crypto";
import { z } from "zod";
import { seededRandom } from "../../src/base/random.ts";
import { type Usage, usageSchema } from "../../src/model/chat.ts";
import { SHORT_REPLY_TOKENS } from "../../src/model/rates.ts";
import {
  listLoadedModels,
  listOtherLoadedModels,
  measureNatively,
  reloadModel,
} from "../../src/model/residency.ts";
import type { Attempting, Context } from "../../src/run/instrument.ts";
import { TYPICAL_CHARACTERS_PER_TOKEN, writeProse } from "../timed-prompts/prose.ts";
import { chatOrOverflow, doesNotFit } from "../timed-prompts/window.ts";
import type { Options, Probe } from "./items.ts";

export const PROMPTS = {
  greeting: "Say hello.",
  summary: "Sum up these notes in one sentence.",
  story: "Write a story of at least 3000 words about a long journey by sea, in ten chapters.",
};

export const evidenceSchema = z.object({
  /** Of each request that went through the OpenAI API. */
  usages: z.array(usageSchema).optional(),
  /** Of a like request through Ollama's own API, the only one in which it gives timings. */
  native: usageSchema.optional(),
  /** From the start of the first concurrent request to the end of the last. */
  wallMs: z.number().optional(),
  load: z
    .union([z.object({ loadMs: z.number(), isServerTimed: z.boolean() }), z.object({ unknown: z.string() })])
    .optional(),
  memory: z.object({ bytes: z.number().optional(), vramBytes: z.number().optional() }).optional(),
  otherModels: z.array(z.string()),
});
export type Evidence = z.infer<typeof evidenceSchema>;

type Measuring = Context<Options> & Attempting<unknown>;
type Sample = { text: string; maxTokens: number };

/** Never seeded: the cache outlives a run, and some servers do not say when they use it. */
function uncachedMessages({ text }: Sample) {
  return [{ role: "user" as const, content: `${randomInt(1e8, 1e9)}\n\n${text}` }];
}

async function ask(sample: Sample, { model, connection }: Measuring): Promise<Usage> {
  const { text, maxTokens } = sample;
  const deployment = connection?.deployment;
  // With room for the template and for a wasteful tokenizer, since Ollama cuts a prompt without a word.
  const tokens = Math.round(64 + (1.15 * text.length) / TYPICAL_CHARACTERS_PER_TOKEN) + maxTokens;
  const fits = tokens <= (deployment?.window ?? Infinity);
  const reply = fits && (await chatOrOverflow(model, { messages: uncachedMessages(sample), maxTokens }));
  if (reply && reply.finish !== "context_overflow") return reply.usage;
  const what = `The prompt and its reply, up to ${tokens} tokens, do not fit the window. Lower --prompt-tokens or --reply-tokens, or raise it:`;
  throw doesNotFit("context_overflow", what, tokens, deployment);
}

async function timeAlone(sample: Sample, context: Measuring) {
  const { connection, settings, signal } = context;
  const usages = [await ask(sample, context)];
  const request = {
    messages: uncachedMessages(sample),
    maxTokens: sample.maxTokens,
    temperature: settings.temperature,
  };
  const timeout = { seconds: settings.httpTimeout, signal };
  return { usages, native: connection && (await measureNatively(connection, request, timeout)) };
}

async function timeTogether(sample: Sample, streams: number, context: Measuring) {
  const started = performance.now();
  const requests = Array.from({ length: streams }, () => ask(sample, context));
  // Even if one fails, so that none is still running when the next item is timed.
  await Promise.allSettled(requests);
  return { wallMs: performance.now() - started, usages: await Promise.all(requests) };
}

async function take(probe: Probe, context: Measuring): Promise<Omit<Evidence, "otherModels">> {
  const { connection, options, settings, signal, repeat } = context;
  const story = { text: PROMPTS.story, maxTokens: options.replyTokens };
  if (probe.kind === "generation") return timeAlone(story, context);
  if (probe.kind === "concurrent") return timeTogether(story, probe.streams, context);
  if (probe.kind === "prefill") {
    const random = seededRandom(`speed:${settings.seed}:${repeat}`);
    const notes = writeProse(random, (options.promptTokens - 40) * TYPICAL_CHARACTERS_PER_TOKEN);
    return timeAlone({ text: `${notes}\n\n${PROMPTS.summary}`, maxTokens: SHORT_REPLY_TOKENS }, context);
  }

  // The model is certain to be loaded once it has answered.
  const greet = () => ask({ text: PROMPTS.greeting, maxTokens: SHORT_REPLY_TOKENS }, context);
  await greet();
  if (!connection) return {};
  if (probe.kind === "fit") {
    const own = (await listLoadedModels(connection))?.find(({ isOwn }) => isOwn);
    return { memory: { bytes: own?.bytes, vramBytes: own?.vramBytes } };
  }
  const load = await reloadModel(connection, { seconds: settings.httpTimeout, signal });
  // The first reply after a load is slow, and must not fall to the next item.
  if ("loadMs" in load) await greet();
  return { load };
}

export async function measure(probe: Probe, context: Measuring): Promise<Evidence> {
  const otherModels = context.connection ? await listOtherLoadedModels(context.connection) : [];
  if (otherModels.length > 0) context.flag("other_model_loaded");
  return { ...(await take(probe, context)), otherModels };
}
