import { z } from "zod";
import { parseArguments } from "../../src/model/wire.ts";

export const TOP_SCORE = 10;

export const verdictSchema = z.object({ reason: z.string(), score: z.number().min(0).max(TOP_SCORE) });
export type Verdict = z.infer<typeof verdictSchema>;

const squeezed = (text: string) => text.replace(/\s+/g, "");

/** Where the object that ends the text opens, going by braces and quotes alone. */
function startOfObject(text: string): number | undefined {
  let [depth, isInString] = [0, false];
  for (const { 0: mark, index } of [...text.matchAll(/\\["\\]|["{}]/g)].reverse()) {
    if (mark === '"') isInString = !isInString;
    else if (isInString) continue;
    else if (mark === "}") depth++;
    else if (mark === "{" && --depth === 0) return index;
  }
  return undefined;
}

/** The JSON object that the reply ends on, if it ends on one. */
function finalObject(reply: string): { text: string; data: Record<string, unknown> } | undefined {
  const end = reply.lastIndexOf("}") + 1;
  // A later verdict, however broken, must not let an earlier one stand.
  if (/\{|\b(?:score|grade|rating)\b\D{0,20}\d/i.test(reply.slice(end))) return undefined;
  const start = startOfObject(reply.slice(0, end));
  if (start === undefined) return undefined;
  const text = reply.slice(start, end);
  // Models break lines inside strings, and leave a comma at the end.
  const data = parseArguments(text.replace(/[\n\r\t]/g, " ").replace(/,\s*\}$/, "}"));
  return data && { text, data };
}

/** The judge's final verdict. Undefined if it is unreadable, out of range, or only quoted from the answer. */
export function readVerdict(reply: string, answer: string): Verdict | undefined {
  const found = finalObject(reply);
  if (!found || squeezed(answer).includes(squeezed(found.text))) return undefined;
  const { reason, score } = Object.fromEntries(
    Object.entries(found.data).map(([key, value]) => [key.toLowerCase(), value]),
  );
  const written = typeof score === "string" && /^\s*(\d+(?:\.\d+)?)\s*(?:\/\s*10\s*)?$/.exec(score)?.[1];
  return verdictSchema.safeParse({ reason, score: written ? Number(written) : score }).data;
}
