import type { Bar } from "../run/bar.ts";
import { NOISE } from "../stats/sign-flip.ts";
import { type Comparison, marginVerdict } from "./compare.ts";
import { SIGNIFICANT } from "./difference.ts";

/** One line of a bar. `groups` names those that block. */
export type Condition = { name: keyof Bar; bound: number; isMet: boolean; groups?: string[] };

function blockingGroups({ groups }: Comparison, mostLoss: number): string[] {
  return Object.entries(groups).flatMap(([axis, members]) =>
    Object.entries(members)
      .filter(([, { delta, p }]) => p < SIGNIFICANT && delta < -mostLoss - NOISE)
      .map(([name]) => `${axis} ${name}`),
  );
}

/** The challenger is promoted if every condition is met. One that cannot be measured is not. */
export function conditionsOf(bar: Bar, comparison: Comparison): Condition[] {
  const { verdict, delta, doubt, speed } = comparison;
  const ratio = speed.caveat ? 0 : (speed.ratio ?? 0);
  const isClearlyFaster = (speed.interval?.[0] ?? 0) > 1;
  const tests: Record<keyof Bar, (bound: number) => Pick<Condition, "isMet" | "groups">> = {
    min_gain: (least) => ({ isMet: verdict === "better" && Math.min(delta, doubt.reach[0]) > least - NOISE }),
    max_loss: (most) => ({ isMet: marginVerdict(comparison, most) === "within" }),
    min_speedup: (least) => ({ isMet: ratio >= least && isClearlyFaster }),
    max_slowdown: (most) => ({ isMet: ratio * most >= 1 }),
    max_group_loss(most) {
      const groups = blockingGroups(comparison, most);
      return { isMet: groups.length === 0, groups };
    },
  };
  return (Object.keys(tests) as (keyof Bar)[]).flatMap((name) => {
    const bound = bar[name];
    return bound === undefined ? [] : { name, bound, ...tests[name](bound) };
  });
}
