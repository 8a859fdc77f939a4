import parseDuration from "parse-duration";
import { loadInstrument } from "../../instruments/registry.ts";
import { UsageError } from "../base/errors.ts";
import { groupBy } from "../base/group-by.ts";
import { didYouMean } from "../base/suggest.ts";
import { kebabCase, listSome } from "../base/text.ts";
import { ledgerOf } from "../decide/ledger.ts";
import { openAllIn } from "../decide/measured.ts";
import { refuseUnknownControl } from "../run/controls.ts";
import type { Context, Instrument } from "../run/instrument.ts";
import { resolveInstrumentOptions, resolveSettings } from "../run/resolve-options.ts";
import { restoreEndpoint, restoreExtraBody } from "../run/restore-secrets.ts";
import { isBroken, refuseBroken, selectItems } from "../run/select.ts";
import type { Settings } from "../run/settings.ts";
import { planBackfill } from "./backfill.ts";
import { type ContendersFile, readContendersFile } from "./contenders-file.ts";
import type { Contender, StartCommand, Suite, SuiteChoice, SweepLimits } from "./plan.ts";
import type { SweepRecord } from "./record.ts";
import { SWEEP_OPTIONS } from "./request.ts";

const DEFAULT_INSTRUMENTS = ["agentic-fix", "coding-suite", "speed"];

type PlanContext = Pick<Context, "out" | "log">;

export type Plan = {
  contenders: Contender[];
  suites: Suite[];
  /** The default settings of every contender. */
  common: Partial<Settings>;
  judgeStart?: StartCommand;
  rules: SweepLimits;
  backfill: SweepRecord["backfill"];
};

const splitList = (text: string | undefined) =>
  text
    ?.split(",")
    .map((name) => name.trim())
    .filter(Boolean);

function parseLimits({ budget, vram, "keep-all": keepAll }: SweepRecord["flags"]): SweepLimits {
  // A bare number would be read as milliseconds, and 1,5h as 15 hours.
  const isPlain = budget && /[a-z]/i.test(budget) && !/\d,\d/.test(budget);
  const budgetSeconds = isPlain ? (parseDuration(budget, "s") ?? 0) : 0;
  if (budget !== undefined && budgetSeconds <= 0)
    throw new UsageError(
      `--budget is "${budget}", but it must be a time with its unit, such as 8h, 1.5h or 90m.`,
    );
  const gigabytes = Number(vram?.replace(/\s*gi?b?$/i, ""));
  if (vram !== undefined && !(gigabytes > 0))
    throw new UsageError(`--vram is "${vram}", but it must be a number of GB, such as 12.`);
  return {
    budgetSeconds: budgetSeconds || undefined,
    vramBytes: gigabytes * 2 ** 30 || undefined,
    keepsAll: keepAll === "true",
  };
}

function assertUniqueNames(what: string, named: { name: string }[], advice: string): void {
  const [duplicate] =
    groupBy(named, ({ name }) => name.toLowerCase()).find(([, same]) => same.length > 1) ?? [];
  if (duplicate) throw new UsageError(`The ${what} "${duplicate}" is named twice. ${advice}`);
}

function getInstrumentFlags({ options }: Instrument, flags: SweepRecord["flags"]) {
  return Object.fromEntries(Object.keys(options.shape).map((name) => [name, flags[kebabCase(name)]]));
}

/** Flags override the file. `--from` applies only to the first instrument, since item formats differ. */
async function chooseSuites({ given, flags }: SweepRecord, file?: ContendersFile): Promise<SuiteChoice[]> {
  const { from, limit, repeats, toolchain } = given;
  const inFile = file?.suites.map(({ name }) => name) ?? [];
  const names =
    splitList(flags.instruments?.toLowerCase()) ?? (inFile.length > 0 ? inFile : DEFAULT_INSTRUMENTS);
  if (names.length === 0) throw new UsageError("--instruments names none. See them with: bench list");
  const choices = names.map(async (name, index): Promise<SuiteChoice> => {
    const instrument = await loadInstrument(name);
    const fileSuite = file?.suites.find((suite) => suite.name === name);
    const { model, endpoint } = (instrument.gradesLast && file?.judge) || {};
    const judge = { ...(model && { judgeModel: model }), ...(endpoint && { judgeEndpoint: endpoint }) };
    const settings = {
      ...fileSuite?.settings,
      ...(from && index === 0 && { from }),
      // --limit would drop whole metrics of an unscored instrument.
      ...(limit && !instrument.isUnscored && { limit }),
      ...(repeats && { repeats }),
      ...(toolchain && { toolchain }),
    };
    return {
      name,
      instrument: name,
      settings,
      options: resolveInstrumentOptions(instrument, getInstrumentFlags(instrument, flags), {
        ...judge,
        ...fileSuite?.options,
      }),
    };
  });
  return Promise.all(choices);
}

async function loadSuite(choice: SuiteChoice, common: Plan["common"]): Promise<Suite> {
  const instrument = await loadInstrument(choice.instrument);
  const all = await instrument.items(choice.settings.from, choice.options);
  const { toolchain, ...rest } = choice.settings;
  const settings =
    toolchain && all.some((item) => isBroken(item) || item.groups.toolchain) ? choice.settings : rest;
  const items = refuseBroken(selectItems(all, resolveSettings(instrument, common, settings)));
  return { ...choice, instrument, settings, items };
}

function assertFlagsUsed(flags: SweepRecord["flags"], suites: Suite[]): void {
  const used = suites.flatMap(({ instrument }) => Object.keys(instrument.options.shape).map(kebabCase));
  const unusedFlag = Object.keys(flags).find(
    (name) => !SWEEP_OPTIONS.map(kebabCase).includes(name) && !used.includes(name),
  );
  if (unusedFlag)
    throw new UsageError(
      `No instrument in this sweep takes --${unusedFlag}. Add its own to --instruments, or leave it out.`,
    );
}

const matchesName = ({ name }: Contender, { settings: { label, model } }: Pick<Contender, "settings">) =>
  [label, model, model?.replace(/:latest$/, "")].some((each) => each?.toLowerCase() === name.toLowerCase());

/** Plans the missing runs of the ledger, limited to the named contenders and instruments, if any. */
async function findBackfill({ flags }: SweepRecord, named: Contender[], { out, log }: PlanContext) {
  const instruments = await Promise.all(
    (splitList(flags.instruments?.toLowerCase()) ?? []).map(loadInstrument),
  );
  const runs = await openAllIn(out, loadInstrument, log);
  const known = runs.map(({ header: { label, deployment } }) => ({
    settings: { label, model: deployment.model },
  }));
  const [first] = named;
  if (first && !named.some((one) => known.some((each) => matchesName(one, each)))) {
    const hint = didYouMean(
      first.name,
      known.flatMap(({ settings }) => [settings.label, settings.model]),
    );
    throw new UsageError(
      `The ledger has no run of ${listSome(named.map(({ name }) => name))}.${hint} To measure a new contender, leave out --backfill.`,
    );
  }
  const missingRuns = ledgerOf(runs).lacks.filter(
    ({ suite }) => instruments.length === 0 || instruments.some(({ name }) => name === suite.instrument),
  );
  const { contenders, suites } = planBackfill(missingRuns);
  const chosen = contenders.filter(
    (each) => named.length === 0 || named.some((one) => matchesName(one, each)),
  );
  return {
    contenders: chosen,
    suites: suites.filter(({ name }) => chosen.some(({ only }) => only?.includes(name))),
  };
}

/** The ledger holds neither a server's start command nor any key. Those come from the contenders file or the flags. */
function restoreContender(contender: Contender, named: Contender[], given: SweepRecord["given"]): Contender {
  const { start, keyVariable, settings } = named.find((one) => matchesName(one, contender)) ?? {};
  const stored = contender.settings;
  const restored = {
    endpoint: settings?.endpoint ?? restoreEndpoint(stored.endpoint, [given.endpoint]),
    isEndpointProbed: settings?.endpoint ? undefined : stored.isEndpointProbed,
    extraBody: restoreExtraBody(stored.extraBody, [settings?.extraBody, given.extraBody]) ?? {},
  };
  return { ...contender, start, keyVariable, settings: { ...stored, ...restored } };
}

function restoreJudge(suite: SuiteChoice, candidates: (string | undefined)[]): SuiteChoice {
  const { judgeEndpoint } = suite.options;
  if (typeof judgeEndpoint !== "string") return suite;
  return {
    ...suite,
    options: { ...suite.options, judgeEndpoint: restoreEndpoint(judgeEndpoint, candidates) },
  };
}

/** Loads and validates everything that `record` refers to, before any model is loaded. */
export async function planSweep(record: SweepRecord, context: PlanContext): Promise<Plan> {
  const { flags } = record;
  if (record.given.endpoints)
    throw new UsageError(
      "A sweep takes one --endpoint. To use several, give each contender its own in a --contenders file.",
    );
  const rules = parseLimits(flags);
  const file = flags.contenders ? await readContendersFile(flags.contenders) : undefined;
  const models = (splitList(flags.models) ?? []).map(
    (model): Contender => ({ name: model, settings: { model } }),
  );
  const named = [...(file?.contenders ?? []), ...models];
  assertUniqueNames("contender", named, "Keep one, or give each a name of its own in the contenders file.");
  for (const { settings } of named) refuseUnknownControl(settings.model);
  const backfill =
    flags.backfill === "true" ? (record.backfill ?? (await findBackfill(record, named, context))) : undefined;
  if (!backfill && named.length === 0)
    throw new UsageError(
      "Name the contenders with --models a,b,c or --contenders FILE, or give --backfill or --resume.",
    );

  const { from, limit, repeats, toolchain, ...sharedSettings } = record.given;
  const { endpoint, sandbox, registry, concurrency } = sharedSettings;
  // A backfill reuses the stored model settings, and ignores those in .env.
  const common = backfill ? { endpoint, sandbox, registry, concurrency } : sharedSettings;
  const judgeEndpoints = [flags["judge-endpoint"], file?.judge.endpoint, endpoint];
  const choices =
    backfill?.suites.map((suite) => restoreJudge(suite, judgeEndpoints)) ??
    (await chooseSuites(record, file));
  assertUniqueNames("instrument", choices, "Keep one.");
  const suites: Suite[] = [];
  for (const choice of choices) suites.push(await loadSuite(choice, common));
  assertFlagsUsed(flags, suites);
  const contenders = backfill?.contenders.map((each) => restoreContender(each, named, record.given)) ?? named;
  return { contenders, suites, common, judgeStart: file?.judge.start, rules, backfill };
}
