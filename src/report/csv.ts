import { basename } from "node:path";
import { stringify } from "csv-stringify/sync";
import { z } from "zod";
import { oneLine } from "../base/text.ts";
import type { Measured } from "../decide/measured.ts";
import { type Usage, usageSchema } from "../model/chat.ts";
import { computePrefillRate, computeTokensPerSecond } from "../model/rates.ts";
import { tokensPerSecond } from "../run/cost.ts";
import type { Attempt } from "../run/records.ts";
import { sum } from "../stats/estimate.ts";
import type { Digest } from "./digest.ts";

type Row = Record<string, string | number | null | undefined>;

/** `speed` times Ollama through its own API, in a request that is not in the transcript. */
const speedSchema = z.object({ native: usageSchema });

/** Where a server does not say what came from its cache, only the prompts of `speed` are known to have missed it. */
function prefillSpeedOf({ transcript, evidence }: Attempt, instrument: string): number | undefined {
  const usages = transcript.flatMap((turn) => (turn.role === "assistant" ? turn.usage : []));
  const native = instrument === "speed" && speedSchema.safeParse(evidence).data?.native;
  const isKnown = ({ cachedTokens }: Usage) => instrument === "speed" || cachedTokens !== undefined;
  const timed = (native ? [native] : usages).filter(isKnown).flatMap((usage) => {
    const [rate, tokens] = [computePrefillRate(usage), (usage.promptTokens ?? 0) - (usage.cachedTokens ?? 0)];
    return rate ? { tokens, ms: (1000 * tokens) / rate } : [];
  });
  return computeTokensPerSecond(sum(timed.map(({ tokens }) => tokens)), sum(timed.map(({ ms }) => ms)));
}

const COLUMNS = [
  ...["run", "instrument", "suite", "label", "model", "quantisation", "server", "control"],
  ...["item", "repeat", "status", "score", "cause", "flags", "turns", "seconds"],
  ...["prompt_tokens", "completion_tokens", "prefill_tokens_per_second", "generation_tokens_per_second"],
];

const rounded = (value: number | undefined) => value && Number(value.toPrecision(6));

function rowsOf({ run, header, summary, instrument }: Measured, suite: string): Row[] {
  const { model, identity, server } = header.deployment;
  const about = {
    run: basename(run.folder),
    instrument: instrument.name,
    suite,
    label: summary.label,
    model,
    quantisation: identity.quantisation,
    server,
    control: String(summary.control),
  };
  return run.slots().map((slot) => {
    const place = { ...about, item: slot.id, repeat: slot.repeat };
    const standing = run.standing(slot);
    if (!standing?.outcome) return { ...place, status: "not_run" };
    const { outcome, cost, flags } = standing;
    const scored = outcome.status === "scored" ? outcome : undefined;
    return {
      ...place,
      status: outcome.status,
      score: instrument.isUnscored ? undefined : scored?.score,
      cause: outcome.cause,
      flags: [...new Set([...flags, ...(scored?.flags ?? [])])].join(" "),
      turns: cost.turns,
      seconds: cost.seconds,
      prompt_tokens: cost.promptTokens,
      completion_tokens: cost.completionTokens,
      prefill_tokens_per_second: rounded(prefillSpeedOf(run.readAttempt(standing), instrument.name)),
      generation_tokens_per_second: rounded(tokensPerSecond([cost])),
    };
  });
}

/** A row for each run, item and repeat. What is unknown is empty, never 0. */
export function* renderCsv({ versions }: Digest): Generator<string> {
  yield stringify([COLUMNS]);
  // Quoted, since a spreadsheet that splits on semicolons would find a formula in the middle of a name.
  const options = { columns: COLUMNS, escape_formulas: true, quoted_string: true, cast: { string: oneLine } };
  for (const { version, runs } of versions)
    for (const run of runs) yield stringify(rowsOf(run, version), options);
}
