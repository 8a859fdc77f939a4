import { groupBy } from "../../src/base/group-by.ts";
import { listSome } from "../../src/base/text.ts";
import {
  CLIENT_CLOCK,
  computeGenerationRate,
  computeMedianOfDefined,
  computePrefillRate,
  computeTokensPerSecond,
  describeTimingSource,
  explainMissingPrefillRate,
} from "../../src/model/rates.ts";
import { decimal, percent, shown } from "../../src/report/format.ts";
import { sumIfKnown } from "../../src/run/cost.ts";
import type { Figures, Result } from "../../src/run/instrument.ts";
import type { Header } from "../../src/run/records.ts";
import { type Evidence, evidenceSchema } from "./measure.ts";

type Measured = Evidence & Pick<Result, "groups">;

/** One figure's part of the summary. A row is its name, median, range and source. */
type Section = { metrics: Record<string, number | undefined>; rows: string[][]; notes?: string[] };

function row(name: string, values: (number | undefined)[], show: (value?: number) => string, source: string) {
  const known = values.filter((value) => value !== undefined);
  const range = known.length > 1 ? `${show(Math.min(...known))} to ${show(Math.max(...known))}` : "";
  return [name, show(computeMedianOfDefined(known)), range, known.length > 0 ? source : ""];
}

function loadSection(samples: Measured[]): Section {
  const loads = samples.flatMap(({ load }) => load ?? []);
  const timed = loads.filter((load) => "loadMs" in load);
  const times = timed.map(({ loadMs }) => loadMs);
  const source = timed.every(({ isServerTimed }) => isServerTimed) ? "the server" : CLIENT_CLOCK;
  const why = timed.length > 0 ? undefined : loads.find((load) => "unknown" in load)?.unknown;
  return {
    metrics: { loadMs: computeMedianOfDefined(times) },
    rows: [row("load time", times, shown.time, source)],
    notes: why ? [`Load time is unknown: ${why}.`] : [],
  };
}

function fitSection(samples: Measured[], { deployment }: Header): Section {
  const { bytes, vramBytes } = samples.at(-1)?.memory ?? {};
  const spilledBytes = bytes && vramBytes !== undefined ? Math.max(0, bytes - vramBytes) : undefined;
  const vramShare = bytes && spilledBytes !== undefined ? 1 - spilledBytes / bytes : undefined;
  const sizes = {
    weights: deployment.identity.bytes,
    "in memory": bytes,
    "in VRAM": vramBytes,
    "spilled to RAM": spilledBytes,
  };
  const notes =
    vramShare === undefined
      ? ["Fit is unknown: the server does not tell how much of the model is in VRAM."]
      : vramShare === 0
        ? ["None of the model is in VRAM: it runs on the CPU."]
        : vramShare < 1
          ? [
              `${percent(1 - vramShare)} of the model spilled to RAM, which slows it. A smaller quantisation or window may fit.`,
            ]
          : [];
  return {
    metrics: { weightsBytes: sizes.weights, memoryBytes: bytes, vramBytes, spilledBytes, vramShare },
    rows: Object.entries(sizes).map(([name, size]) => row(name, [size], shown.size, "the server")),
    notes: samples.length > 0 ? notes : [],
  };
}

/** The server's own timings come first. */
const timedUsages = (samples: Measured[]) => samples.flatMap(({ native, usages }) => native ?? usages ?? []);

function prefillSection(samples: Measured[]): Section {
  const usages = timedUsages(samples);
  const rates = usages.map(computePrefillRate);
  const waits = samples.map((sample) => sample.usages?.[0]?.firstTokenMs);
  const tokens = computeMedianOfDefined(usages.map(({ promptTokens }) => promptTokens));
  const size = tokens ? `, ${shown.count(tokens)}-token prompt` : "";
  const rate = computeMedianOfDefined(rates);
  const why =
    usages.length > 0
      ? explainMissingPrefillRate(usages, "Raise --prompt-tokens")
      : "no request was measured";
  return {
    metrics: { prefillTokensPerSecond: rate, timeToFirstTokenMs: computeMedianOfDefined(waits) },
    notes: rate === undefined ? [`Prefill speed is unknown: ${why}.`] : [],
    rows: [
      row(`prefill tokens/s${size}`, rates, shown.rate, describeTimingSource(usages)),
      row(`time to first token${size}`, waits, shown.time, CLIENT_CLOCK),
    ],
  };
}

function generationSection(samples: Measured[]): Section {
  const usages = timedUsages(samples);
  const rates = usages.map(computeGenerationRate);
  const tokens = computeMedianOfDefined(usages.map(({ completionTokens }) => completionTokens));
  const size = tokens ? `, ${shown.count(tokens)}-token reply` : "";
  return {
    metrics: { tokensPerSecond: computeMedianOfDefined(rates) },
    rows: [row(`generation tokens/s${size}`, rates, shown.rate, describeTimingSource(usages))],
  };
}

function levelOf(streams: string, samples: Measured[]) {
  const over = (value: (usages: NonNullable<Evidence["usages"]>, wallMs?: number) => number | undefined) =>
    computeMedianOfDefined(samples.map(({ usages = [], wallMs }) => value(usages, wallMs)));
  const tokensOf = (usages: Evidence["usages"] = []) =>
    sumIfKnown(usages.map((usage) => usage.completionTokens));
  return {
    streams,
    throughput: over((usages, wallMs) => computeTokensPerSecond(tokensOf(usages), wallMs)),
    tokens: over(tokensOf),
    longestWaitMs: over(
      (usages) => Math.max(0, ...usages.map(({ firstTokenMs = 0 }) => firstTokenMs)) || undefined,
    ),
  };
}

export function speedFigures(results: Result[], header: Header): Figures {
  if (header.deployment.server === "control") return {};
  const measured = results.flatMap(({ outcome, groups }): Measured | [] =>
    outcome.status === "scored" && outcome.score === 1
      ? { ...evidenceSchema.parse(outcome.facts), groups }
      : [],
  );
  const sections = Object.entries({
    load: loadSection,
    prefill: prefillSection,
    generation: generationSection,
    fit: fitSection,
  }).map(([kind, section]) => {
    const samples = measured.filter(({ groups }) => groups.kind === kind);
    const isAsked = header.items.some(({ groups }) => groups.kind === kind);
    return { ...section(samples, header), ...(!isAsked && { rows: [], notes: [] }) };
  });
  const levels = groupBy(header.items, ({ groups }) => groups.streams).map(([streams]) =>
    levelOf(
      streams,
      measured.filter(({ groups }) => groups.streams === streams),
    ),
  );
  const alone = levels.find(({ streams }) => streams === "1")?.throughput;
  const metrics = [
    ...sections.flatMap((section) => Object.entries(section.metrics)),
    ...levels.map(({ streams, throughput }) => [`throughput@${streams}`, throughput] as const),
  ];
  const others = [...new Set(measured.flatMap(({ otherModels }) => otherModels))];
  const warning = `Warning: the server also had ${listSome(others)} loaded, which takes memory from this model. Unload it and measure again.`;

  return {
    metrics: Object.fromEntries(metrics.map(([name, value]) => [name, value ?? null])),
    notes: [...(others.length > 0 ? [warning] : []), ...sections.flatMap(({ notes = [] }) => notes)],
    tables: [
      {
        title: "One request at a time",
        heading: ["", "median", "range", "source"],
        rows: sections.flatMap(({ rows }) => rows),
      },
      {
        title: `Concurrent requests, timed by ${CLIENT_CLOCK}`,
        heading: ["requests", "tokens", "tokens/s in all", "against one", "slowest first token"],
        rows: levels.map(({ streams, tokens, throughput, longestWaitMs }) => [
          streams,
          shown.count(tokens),
          shown.rate(throughput),
          throughput && alone ? `${decimal(throughput / alone, 2)}×` : "–",
          shown.time(longestWaitMs),
        ]),
      },
    ].filter(({ rows }) => rows.length > 0),
  };
}
