import { UNKNOWN_HARDWARE } from "../run/records.ts";
import { sum } from "../stats/estimate.ts";
import { type Difference, ratioOfTotals } from "../stats/paired.ts";
import type { Pair } from "./difference.ts";
import { type Measured, spillOf } from "./measured.ts";

/** Each ratio is how many times as fast the challenger is. */
export type Speed = {
  /** By the time that the paired items took. */
  ratio: number | null;
  interval: [number, number] | null;
  /** Giving up is quick, so this counts only the items that both solved. */
  whereBothSolved: number | null;
  /** By generated tokens a second. */
  generation: number | null;
  /** Why the times say more than which model is faster. */
  caveat: string | null;
  /** The share of each model that was outside VRAM, where the server tells. */
  spill: Record<"incumbent" | "challenger", number | null>;
};

/** A run may be resumed with another --concurrency, so its attempts are asked, and not its settings. */
function concurrenciesOf(runs: Measured[]): Set<number> {
  return new Set(
    runs.flatMap(({ run }) => run.slots().flatMap((slot) => run.standing(slot)?.concurrency ?? [])),
  );
}

/** The endpoints whose speeds a run pools. Empty if one did all of its work. */
function poolOf({ summary: { endpoints = [] } }: Measured): string {
  const used = endpoints.filter(({ attempts }) => attempts > 0).map(({ endpoint }) => endpoint);
  return used.length > 1 ? used.sort().join() : "";
}

/** Where the hardware is unknown, only the address tells two machines apart. */
function unknownHostOf({ header, summary }: Measured): string {
  const used = summary.endpoints?.find(({ attempts }) => attempts > 0)?.endpoint ?? header.settings.endpoint;
  return header.hardware === UNKNOWN_HARDWARE && used && URL.canParse(used) ? new URL(used).hostname : "";
}

/** Why the times of these runs cannot be compared, if they cannot. */
export function caveatOf(runs: Measured[]): string | null {
  if (new Set(runs.map(({ header }) => header.hardware)).size > 1)
    return "the runs were on different hardware";
  const pools = new Set(runs.map(poolOf));
  if (pools.size > 1) return "a run's speed is pooled over endpoints that another did not use";
  if (pools.has("") && new Set(runs.map(unknownHostOf)).size > 1)
    return "the runs were on different hosts, and no --hardware says that those are alike";
  return concurrenciesOf(runs).size > 1 ? "the runs differ in --concurrency" : null;
}

export function speedOf(incumbent: Measured, challenger: Measured, pairs: Pair[]): Speed {
  function ratioOver(some: Pair[]): Difference | undefined {
    const times = some.map(({ id }): [number, number] => [
      incumbent.items.get(id)?.seconds ?? 0,
      challenger.items.get(id)?.seconds ?? 0,
    ]);
    const isTimed = sum(times.map(([a]) => a)) > 0 && sum(times.map(([, b]) => b)) > 0;
    const hasControl = incumbent.summary.control || challenger.summary.control;
    return isTimed && !hasControl ? ratioOfTotals(times) : undefined;
  }
  const overall = ratioOver(pairs);
  const [before, after] = [incumbent, challenger].map(({ summary }) => summary.metrics.tokensPerSecond);
  return {
    ratio: overall?.value ?? null,
    interval: overall?.interval ?? null,
    whereBothSolved:
      ratioOver(pairs.filter((pair) => pair.incumbent === 1 && pair.challenger === 1))?.value ?? null,
    generation: before && after ? after / before : null,
    caveat: caveatOf([incumbent, challenger]),
    spill: { incumbent: spillOf(incumbent) ?? null, challenger: spillOf(challenger) ?? null },
  };
}
