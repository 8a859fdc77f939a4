import { groupBy } from "../base/group-by.ts";
import { fingerprint } from "../base/hash.ts";
import type { Lack } from "../decide/ledger.ts";
import type { Header } from "../run/records.ts";
import { pickSettings } from "../run/settings.ts";
import type { Contender, SuiteChoice } from "./plan.ts";

function suiteLike(name: string, { instrument, settings, options }: Header): SuiteChoice {
  // A probed endpoint is probed again: as a judge's own endpoint it would get JUDGE_API_KEY.
  const endpoint = settings.isEndpointProbed ? undefined : settings.endpoint;
  // A judge with no address of its own was on that run's server, which may not be the next contender's.
  const judge = options.judgeModel ? { judgeEndpoint: options.judgeEndpoint ?? endpoint } : {};
  return {
    name,
    instrument,
    settings: pickSettings(settings, ({ scope }) => scope === "selection"),
    options: { ...options, ...judge },
  };
}

/** What makes a contender, apart from its settings. Were it to differ, the run would fill no lack in the ledger. */
export function hashSetup({ deployment, hardware }: Pick<Header, "deployment" | "hardware">): string {
  return fingerprint([deployment.server, deployment.identity, hardware]);
}

function contenderLike(header: Header): Contender {
  const { label, settings } = header;
  const modelSettings = pickSettings(settings, ({ scope }) => scope === "model");
  return { name: label, settings: { ...modelSettings, label }, setup: hashSetup(header) };
}

/** Each contender as it last ran, on the suites that it lacks, as the others ran those. */
export function planBackfill(lacks: Lack[]): { contenders: Contender[]; suites: SuiteChoice[] } {
  const suites = new Map(lacks.map(({ suite }) => [suite.name, suiteLike(suite.name, suite.runs[0].header)]));
  const contenders = groupBy(lacks, ({ contender }) => contender.run.folder).map(([, own]) => ({
    ...contenderLike((own[0] as Lack).contender.header),
    only: own.map(({ suite }) => suite.name),
  }));
  const distinct = groupBy(contenders, ({ name }) => name).flatMap(([name, twins]) =>
    twins.map((twin, index) => ({ ...twin, name: index === 0 ? name : `${name} (${index + 1})` })),
  );
  return { contenders: distinct, suites: [...suites.values()] };
}
