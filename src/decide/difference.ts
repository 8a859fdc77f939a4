import { groupBy } from "../base/group-by.ts";
import type { Item } from "../run/instrument.ts";
import { mean } from "../stats/estimate.ts";
import { changeInPassRate } from "../stats/paired.ts";
import { NOISE, signFlipP } from "../stats/sign-flip.ts";

export const SIGNIFICANT = 0.05;

/** One item's two scores. */
export type Pair = Pick<Item, "id" | "groups"> & { incumbent: number; challenger: number };

/** The challenger against the incumbent, over some items. */
export type Difference = {
  incumbent: number;
  challenger: number;
  delta: number;
  interval: [number, number];
  p: number;
  n: number;
};

/** Scaled so that their plain mean is the instrument's score, in which each member of `balancedBy` weighs the same. */
export function weighted<T extends Pick<Item, "groups">>(
  items: T[],
  balancedBy: string | undefined,
  value: (item: T) => number,
): number[] {
  const strata = groupBy(items, ({ groups }) => groups[balancedBy ?? ""] ?? "");
  return strata.flatMap(([, members]) =>
    members.map((item) => value(item) * (items.length / (strata.length * members.length))),
  );
}

export function changesOf(pairs: Pair[], balancedBy?: string): number[] {
  return weighted(pairs, balancedBy, ({ incumbent, challenger }) => challenger - incumbent);
}

export function differenceOf(pairs: Pair[], balancedBy?: string): Difference {
  const changes = changesOf(pairs, balancedBy);
  const { value, interval } = changeInPassRate(changes);
  return {
    incumbent: mean(weighted(pairs, balancedBy, ({ incumbent }) => incumbent)),
    challenger: mean(weighted(pairs, balancedBy, ({ challenger }) => challenger)),
    delta: Math.abs(value) < NOISE ? 0 : value,
    interval,
    p: signFlipP(changes),
    n: pairs.length,
  };
}
