import { groupBy } from "../base/group-by.ts";
import { displayPath } from "../base/paths.ts";
import { balancedEstimate, type Estimate, estimate, mean, median } from "../stats/estimate.ts";
import type { AgentInfo } from "./agent-info.ts";
import { type Cost, sumIfKnown, tokensPerSecond } from "./cost.ts";
import type { Figures, Instrument, Item, Result } from "./instrument.ts";
import type { Outcome, Slot } from "./records.ts";
import { endpointsOf } from "./settings.ts";
import type { StoredRun } from "./store.ts";

export type SummaryItem = Slot &
  Outcome & { flags: string[]; turns: number; tokens: number | null; seconds: number };

/** One endpoint's part in a run. */
export type EndpointShare = {
  endpoint: string;
  attempts: number;
  errors: number;
  metrics: Summary["metrics"];
};

export type Summary = {
  run: string;
  instrument: string;
  model: string;
  label: string;
  agent?: AgentInfo;
  /** Whether a scripted control stood in for a model. */
  control: boolean;
  score: number | null;
  interval: [number, number] | null;
  headroom: number | null;
  /** How many items the score is over. Repeats are not more items. */
  n: number;
  counts: Record<Outcome["status"], number>;
  /** Planned, but not yet attempted or graded. */
  notRun: number;
  items: SummaryItem[];
  groups: Record<string, Record<string, Estimate>>;
  metrics: Record<string, number | null>;
  /** Only where the run has had more than one. */
  endpoints?: EndpointShare[];
} & Pick<Figures, "notes" | "tables">;

function metricsOf(costs: Cost[]): Summary["metrics"] {
  const asked = costs.filter(({ turns }) => turns > 0);
  return {
    tokensPerSecond: tokensPerSecond(costs) ?? null,
    timeToFirstTokenMs: median(costs.flatMap(({ firstTokenMs }) => firstTokenMs)) ?? null,
    promptTokens: sumIfKnown(asked.map(({ promptTokens }) => promptTokens)) ?? null,
    completionTokens: sumIfKnown(asked.map(({ completionTokens }) => completionTokens)) ?? null,
    attemptSeconds: sumIfKnown(costs.map(({ seconds }) => seconds)) ?? null,
  };
}

function endpointShares(run: StoredRun): EndpointShare[] | undefined {
  const standings = run.slots().flatMap((slot) => run.standing(slot) ?? []);
  const used = new Map(groupBy(standings, ({ endpoint }) => endpoint));
  const shares = [...new Set([...endpointsOf(run.header.settings), ...used.keys()])].map((endpoint) => {
    const own = used.get(endpoint) ?? [];
    const errors = own.filter(({ outcome }) => outcome?.status === "error").length;
    return { endpoint, attempts: own.length, errors, metrics: metricsOf(own.map(({ cost }) => cost)) };
  });
  return shares.length > 1 ? shares : undefined;
}

/** The mean over items, or the mean of the groups' means on the axis that the instrument weighs equally. */
export function overallOf(
  { balancedBy }: Pick<Instrument, "balancedBy">,
  items: { groups: Item["groups"]; score: number }[],
): Estimate {
  const strata = groupBy(items, ({ groups }) => groups[balancedBy ?? ""] ?? "");
  return balancedEstimate(strata.map(([, members]) => members.map(({ score }) => score)));
}

/** From the stored run alone. */
export function summarize(
  run: StoredRun,
  instrument: Pick<Instrument, "figures" | "balancedBy" | "isUnscored">,
): Summary {
  const { header } = run;
  const slots = run.slots();
  const groupsOf = new Map(header.items.map(({ id, groups }) => [id, groups]));
  const results = slots.flatMap((slot): Result | [] => {
    const { outcome, flags = [], cost } = run.standing(slot) ?? {};
    if (!outcome || !cost) return [];
    const allFlags = [...new Set([...flags, ...(outcome.status === "scored" ? outcome.flags : [])])].sort();
    return { ...slot, groups: groupsOf.get(slot.id) ?? {}, outcome, flags: allFlags, cost };
  });
  const figures = instrument.figures?.(results, header) ?? {};
  const items = results.map(
    ({
      id,
      repeat,
      outcome,
      flags,
      cost: { turns, completionTokens: tokens = null, seconds },
    }): SummaryItem => ({ id, repeat, ...outcome, flags, turns, tokens, seconds }),
  );

  const scored = items.filter((item) => item.status === "scored");
  const means = new Map(
    groupBy(scored, ({ id }) => id).map(([id, repeats]) => [id, mean(repeats.map(({ score }) => score))]),
  );
  const measured = (instrument.isUnscored || figures.withholdsScore ? [] : header.items).flatMap(
    ({ id, groups }) => {
      const score = means.get(id);
      return score === undefined ? [] : { groups, score };
    },
  );
  const estimateOf = (members: typeof measured) => estimate(members.map(({ score }) => score));
  const overall = measured.length > 0 ? overallOf(instrument, measured) : undefined;
  const axes = [...new Set(measured.flatMap(({ groups }) => Object.keys(groups)))];
  const byAxis = (axis: string) =>
    Object.fromEntries(
      groupBy(measured, ({ groups }) => groups[axis]).map(([name, members]) => [name, estimateOf(members)]),
    );
  const countOf = (status: Outcome["status"]) => items.filter((item) => item.status === status).length;

  return {
    run: displayPath(run.folder),
    instrument: header.instrument,
    model: header.deployment.model,
    label: header.label,
    agent: header.agent,
    control: header.deployment.server === "control",
    score: overall?.score ?? null,
    interval: overall?.interval ?? null,
    headroom: overall?.headroom ?? null,
    n: measured.length,
    counts: { scored: scored.length, error: countOf("error"), skipped: countOf("skipped") },
    notRun: slots.length - items.length,
    items,
    groups: Object.fromEntries(axes.map((axis) => [axis, byAxis(axis)])),
    metrics: { ...metricsOf(results.map(({ cost }) => cost)), ...figures.metrics },
    endpoints: endpointShares(run),
    notes: figures.notes,
    tables: figures.tables,
  };
}
