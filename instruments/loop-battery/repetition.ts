import { z } from "zod";
import { clip } from "../../src/base/text.ts";
import type { Reply } from "../../src/model/chat.ts";
import { estimateTokens, type Loop, scanForLoop } from "../../src/model/runaway.ts";

const PHRASE_WORDS = 5;

/** The share of a text's five-word phrases that it has used before. Numbers count as alike. */
export function repetitionOf(text: string): number {
  const words =
    text
      .toLowerCase()
      .replace(/\d+/g, "0")
      .match(/[\p{L}\d]+/gu) ?? [];
  const phrases = words
    .slice(PHRASE_WORDS - 1)
    .map((_, start) => words.slice(start, start + PHRASE_WORDS).join(" "));
  return phrases.length === 0 ? 0 : 1 - new Set(phrases).size / phrases.length;
}

export const loopFactsSchema = z.object({
  part: z.enum(["reasoning", "answer"]),
  round: z.string(),
  startToken: z.number(),
  wastedTokens: z.number(),
});

const STRETCH = 3000;

/** For a reply that ran to its cap saying the same few things in no fixed order, which the detector lets pass. */
function circling(text: string): Loop | undefined {
  const isCircling = (start: number) => repetitionOf(text.slice(start, start + STRETCH)) > 0.85;
  let start = text.length - STRETCH;
  if (start < 0 || !isCircling(start)) return undefined;
  while (start >= STRETCH / 10 && isCircling(start - STRETCH / 10)) start -= STRETCH / 10;
  return { start, round: text.slice(-80).trim() };
}

/** Where a reply began to loop, and what that cost. */
export function locateLoop({
  reasoning,
  content,
  finish,
  usage,
}: Reply): z.infer<typeof loopFactsSchema> | undefined {
  const find = (text: string) => scanForLoop(text) ?? (finish === "stop" ? undefined : circling(text));
  const inReasoning = find(reasoning);
  const loop = inReasoning ?? find(content);
  if (!loop && finish !== "runaway") return undefined;
  const part = inReasoning || (!loop && content.trim() === "") ? "reasoning" : "answer";
  const text = part === "reasoning" ? reasoning : content;
  // A server that ends a loop itself does so sooner than we would, and always on one repeated token.
  const last = /\S{0,40}$/.exec(text.trimEnd().slice(-40))?.[0] ?? "";
  let start = loop?.start ?? text.trimEnd().length;
  while (!loop && last && text.slice(0, start).endsWith(last))
    start = text.slice(0, start - last.length).trimEnd().length;

  // A reply that we hung up on has no count from the server.
  const estimated = estimateTokens(reasoning) + estimateTokens(content);
  const scale = (usage.completionTokens || estimated) / Math.max(1, estimated);
  const before = estimateTokens(text.slice(0, start)) + (part === "answer" ? estimateTokens(reasoning) : 0);
  return {
    part,
    round: clip(loop?.round ?? last, 80),
    startToken: Math.round(before * scale),
    wastedTokens: Math.round(estimateTokens(text.slice(start)) * scale),
  };
}
