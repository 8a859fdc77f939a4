import { basename } from "node:path";
import { listSome, oneLine, plural } from "../base/text.ts";
import { partialOf, solvedPerHour } from "../decide/board.ts";
import type { Ledger } from "../decide/ledger.ts";
import { type Measured, spillOf } from "../decide/measured.ts";
import { formatAgent } from "../run/agent-info.ts";
import type { Header } from "../run/records.ts";
import { settingsSchema } from "../run/settings.ts";
import { paint, percent, range, table } from "./format.ts";
import { rowNotes } from "./shortlist.ts";
import { rate } from "./verdict.ts";

const USUAL = settingsSchema.parse({});

/** All the settings that make a contender, or two contenders' rows would read alike. */
function describeSampling({ settings, agent }: Header): string {
  const { temperature, noThink, extraBody, toolFormat, maxTokens, maxTurns } = settings;
  return [
    `t=${temperature}`,
    ...Object.entries(extraBody).map(([name, value]) => `${name}=${JSON.stringify(value)}`),
    ...(maxTokens === USUAL.maxTokens ? [] : [`max-tokens=${maxTokens}`]),
    ...(maxTurns === USUAL.maxTurns ? [] : [`max-turns=${maxTurns}`]),
    ...(noThink ? ["no-think"] : []),
    ...(toolFormat === "native" ? [] : [`${toolFormat} tools`]),
    ...(agent ? [formatAgent(agent)] : []),
  ].join(" ");
}

/** Each column's heading, and its cell for a run. */
export const LEDGER_COLUMNS: Record<string, (measured: Measured) => string> = {
  date: ({ header }) => header.startedAt.slice(0, 10),
  model: ({ header }) => header.label,
  server: ({ header }) => header.deployment.server,
  quantisation: ({ header }) => header.deployment.identity.quantisation ?? "–",
  context: ({ header }) => String(header.deployment.window ?? "–"),
  sampling: ({ header }) => describeSampling(header),
  score: ({ summary: { score, interval } }) =>
    score === null || !interval ? "–" : `${percent(score)} (${range(interval)})`,
  "solved/hour": (measured) => rate(solvedPerHour(measured)),
  "tokens/s": ({ summary }) => rate(summary.metrics.tokensPerSecond),
  run: ({ run }) => basename(run.folder),
  "": (measured) => rowNotes({ measured, partial: partialOf(measured), spill: spillOf(measured) }),
};

/** `command` is how this user starts bench. */
export function renderLedger({ versions, lacks }: Ledger, command: string): string {
  const lacking = Map.groupBy(lacks, ({ suite }) => suite.version);
  const sections = versions.map(({ name, version, runs }) => {
    const rows = runs.map((run) => Object.values(LEDGER_COLUMNS).map((cell) => oneLine(cell(run))));
    const absent = lacking.get(version)?.map(({ contender }) => contender.header.label);
    return [
      paint("bold", oneLine(`${name}, version ${version}, ${plural(runs[0].items.size, "item")}`)),
      table(Object.keys(LEDGER_COLUMNS), rows),
      ...(absent ? [paint("yellow", oneLine(`Not yet run on this version: ${listSome(absent, 12)}`))] : []),
    ].join("\n");
  });
  const backfill = lacks.length > 0 ? [`Run what is lacking:  ${command} sweep --backfill`] : [];
  return [...sections, ...backfill].join("\n\n");
}
