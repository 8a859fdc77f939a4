import { groupBy } from "../base/group-by.ts";
import type { Measured } from "./measured.ts";
import { getModelKey, newestFirst, type SuiteVersion, suiteVersions } from "./suites.ts";

/** A contender, by its newest run, that has no run of a suite's current version. */
export type Lack = { contender: Measured; suite: SuiteVersion };

export type Ledger = { versions: SuiteVersion[]; lacks: Lack[] };

function isWholeSuite({ runs }: SuiteVersion): boolean {
  return runs.some(
    ({ header: { settings } }) => !(settings.ids.length || settings.toolchain || settings.limit),
  );
}

/** Such an instrument overrides --no-think, so its runs fit a contender that has it either way. */
function isRunOf(contender: Measured, { header, instrument }: Measured): boolean {
  const { noThink } = (instrument.setsThinking ? contender.header : header).settings;
  return (
    getModelKey({ ...header, settings: { ...header.settings, noThink } }) === getModelKey(contender.header)
  );
}

/** A run that failed from the start, or still awaits its judge, neither sets a version nor fills a lack. */
const hasResults = ({ items }: Measured) =>
  [...items.values()].some(({ score, gap }) => score !== undefined || gap === "window" || gap === "skipped");

/** A quick run on a few items does not outdate the whole suite. Controls are no contenders. */
export function ledgerOf(all: Measured[]): Ledger {
  const models = all.filter((run) => !run.summary.control && hasResults(run)).sort(newestFirst);
  const current = groupBy(suiteVersions(models), ({ name }) => name).flatMap(
    ([, versions]) => versions.find(isWholeSuite) ?? versions.slice(0, 1),
  );
  const telling = models.filter(
    (run) =>
      !run.instrument.setsThinking ||
      !models.some((other) => !other.instrument.setsThinking && isRunOf(other, run)),
  );
  const contenders = groupBy(telling, ({ header }) => getModelKey(header)).flatMap(([, runs]) =>
    runs.slice(0, 1),
  );
  const lacks = current.flatMap((suite) =>
    contenders
      .filter((contender) => !suite.runs.some((run) => isRunOf(contender, run)))
      .map((contender) => ({ contender, suite })),
  );
  return { versions: suiteVersions(all), lacks };
}
