import { mean } from "./estimate.ts";

/** How many items every contender gets before any is finished. */
export const HEAT = 20;

/** The most that the chance may be of dropping a best contender, over a whole sweep. */
const RISK = 0.05;

/** A score from 0 to 1, or why there is none. */
export type Mark = number | "error" | "skipped";

/** The marks on a race's shuffled items, up to the first that is still to come. */
export type Marks = readonly Mark[];

export type Field = {
  contenders: number;
  /** How many instruments are raced, each of which could drop its best. */
  races: number;
  /** From 0 to 1, for a score in which items do not weigh the same. */
  weights?: readonly number[];
};

/**
 * What a bet of half its stake on the rival, item after item, has grown to. Against one that is no worse it reaches x
 * with a chance of at most 1/x, however often we look (Ville's inequality).
 */
export function evidenceBehind(own: Marks, rival: Marks, weights?: Field["weights"]): number {
  let logStake = 0;
  for (let index = 0; index < Math.min(own.length, rival.length); index++) {
    const [mine, theirs] = [own[index] as Mark, rival[index] as Mark];
    if (mine === "skipped" || theirs === "skipped") continue;
    // Errors may fall on the hard items, so each is taken as whatever would keep the contender.
    const lead = (theirs === "error" ? 0 : theirs) - (mine === "error" ? 1 : mine);
    if (lead !== 0) logStake += Math.log1p(((weights?.[index] ?? 1) * lead) / 2);
  }
  return Math.exp(logStake);
}

/** The risk is shared out over every rival in every race, so any of them may be the one that shows it. */
export function isBehind(own: Marks, rivals: Marks[], { contenders, races, weights }: Field): boolean {
  const enough = ((contenders - 1) * races) / RISK;
  return rivals.some((rival) => evidenceBehind(own, rival, weights) >= enough);
}

/** Weights under which each group counts the same, however many items it has. */
export function balancingWeights(groupOfEach: string[]): number[] {
  const sizes = new Map<string, number>();
  for (const group of groupOfEach) sizes.set(group, (sizes.get(group) ?? 0) + 1);
  const smallest = Math.min(...sizes.values());
  return groupOfEach.map((group) => smallest / (sizes.get(group) as number));
}

/** By their heats, so that the likely leader sets the pace for the rest. Equals keep their order. */
export function bestFirst<T>(contenders: T[], marksOf: (contender: T) => Marks[]): T[] {
  const formOf = (contender: T) => {
    const scores = marksOf(contender).flatMap((marks) =>
      marks.slice(0, HEAT).filter((mark) => typeof mark === "number"),
    );
    return scores.length > 0 ? mean(scores) : 0;
  };
  return contenders
    .map((contender) => ({ contender, form: formOf(contender) }))
    .sort((a, b) => b.form - a.form)
    .map(({ contender }) => contender);
}
