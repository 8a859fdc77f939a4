import { z } from "zod";
import { UsageError } from "../../src/base/errors.ts";
import { fingerprint } from "../../src/base/hash.ts";
import type { Item } from "../../src/run/instrument.ts";
import { wholeNumber, wholeNumbers } from "../number-options.ts";

export const options = z.object({
  promptTokens: wholeNumber(128, 1_000_000).default(512).describe("About how long the timed prompt is [512]"),
  replyTokens: wholeNumber(16, 100_000).default(128).describe("The cap on each timed reply [128]"),
  streams: wholeNumbers(1, 256, [1, 2, 4, 8]).describe("The numbers of concurrent requests to try [1,2,4,8]"),
});
export type Options = z.infer<typeof options>;

export type Probe = Item & {
  kind: "load" | "fit" | "prefill" | "generation" | "concurrent";
  streams: number;
};

export function listProbes(
  from: string | undefined,
  { promptTokens, replyTokens, streams }: Options,
): Probe[] {
  if (from) throw new UsageError("speed writes its own prompts. Leave out --from.");
  function probe(kind: Probe["kind"], streams = 1): Probe {
    const hash = fingerprint([kind, streams, promptTokens, replyTokens]);
    const isLevel = kind === "concurrent";
    const groups: Item["groups"] = isLevel ? { kind, streams: String(streams) } : { kind };
    return { id: isLevel ? `${kind}-${streams}` : kind, askedHash: hash, hash, groups, kind, streams };
  }
  const alone = (["load", "fit", "prefill", "generation"] as const).map((kind) => probe(kind));
  return [...alone, ...streams.map((level) => probe("concurrent", level))];
}
