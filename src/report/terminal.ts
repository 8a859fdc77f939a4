import { groupBy } from "../base/group-by.ts";
import { clip, oneLine, plural, shellQuote } from "../base/text.ts";
import { describeLimit, isLimit } from "../run/limits.ts";
import type { Header, Outcome } from "../run/records.ts";
import type { Summary, SummaryItem } from "../run/summary.ts";
import { decimal, duration, paint, percent, range, table } from "./format.ts";

const MOST_ROWS = 60;
const LEAST_HEADROOM = 3;

const WARNINGS: Record<string, string> = {
  cut_below_cap:
    "the server cut a reply well short of --max-tokens. Check its own limits on output and context",
  model_mismatch: "the server named another model than the one asked for. Check which one it has loaded",
  reasoned_despite_no_think: "the model reasoned although --no-think was set, so the switch had no effect",
  tool_call_as_text: "the model wrote tool calls as text. Check the server's chat template and tool parser",
};

export function verdictOf(outcome: Outcome): string {
  if (outcome.status !== "scored") return paint("yellow", outcome.status);
  if (outcome.score === 1) return paint("green", "pass");
  return outcome.score === 0 ? paint("red", "fail") : paint("yellow", percent(outcome.score));
}

export function reasonOf({ cause, detail }: Outcome, length = 110): string {
  return clip(oneLine([cause, detail].filter(Boolean).join(" – ")), length);
}

function itemTable({ items }: Summary, hasRepeats: boolean): string {
  const isPass = (item: SummaryItem) => item.status === "scored" && item.score === 1;
  const shown = items.length > MOST_ROWS ? items.filter((item) => !isPass(item)).slice(0, MOST_ROWS) : items;
  const rows = shown.map((item) => [
    oneLine(item.id) + (hasRepeats ? ` #${item.repeat}` : ""),
    verdictOf(item),
    String(item.turns),
    String(item.tokens ?? "–"),
    duration(item.seconds),
    [
      item.status === "scored" ? reasonOf(item) : oneLine(item.cause),
      item.flags.length > 0 && paint("dim", `[${oneLine(item.flags.join(", "))}]`),
    ]
      .filter(Boolean)
      .join(" "),
  ]);
  const rest = items.length - shown.length;
  const more =
    rest > 0 ? `\n${plural(rest, "more item")}, passes first among them, are in summary.json.` : "";
  return table(["item", "result", "turns", "tokens", "time", "why"], rows) + more;
}

function groupTable({ groups }: Summary): string {
  const rows = Object.entries(groups)
    .filter(([, members]) => Object.keys(members).length > 1)
    .flatMap(([axis, members]) =>
      Object.entries(members).map(([name, { score, interval, n, headroom }], index) => [
        index === 0 ? oneLine(axis) : "",
        oneLine(name),
        percent(score),
        range(interval),
        String(n),
        decimal(headroom),
      ]),
    );
  return rows.length > 0 ? table(["by", "", "score", "95% interval", "items", "headroom"], rows) : "";
}

function endpointTable({ endpoints }: Summary): string {
  const rows = endpoints?.map(({ endpoint, attempts, errors, metrics }) => [
    oneLine(endpoint),
    String(attempts),
    String(errors),
    metrics.tokensPerSecond ? decimal(metrics.tokensPerSecond) : "–",
    metrics.timeToFirstTokenMs ? `${decimal(metrics.timeToFirstTokenMs / 1000, 2)} s` : "–",
    metrics.attemptSeconds ? duration(metrics.attemptSeconds / attempts) : "–",
  ]);
  return rows
    ? table(["endpoint", "attempts", "errors", "tokens/s", "first token", "mean attempt"], rows)
    : "";
}

function headline(summary: Summary, header: Header): string[] {
  const { score, interval, headroom, n, counts, notRun, items, metrics } = summary;
  const noun = header.settings.repeats > 1 ? "attempt" : "item";
  const tallies = [`${counts.scored} scored`, plural(counts.error, "error"), `${counts.skipped} skipped`];
  if (notRun > 0) tallies.push(`${notRun} not run`);
  const lines = [
    score !== null && interval && headroom !== null
      ? `${paint("bold", `Score ${percent(score)}`)} on ${plural(n, "item")}, 95% interval ${range(interval)}, headroom ${decimal(headroom)}`
      : paint("bold", counts.scored > 0 ? "No overall score" : "No score: no item was scored"),
    tallies.join(", "),
    ...(summary.notes ?? []).map(oneLine),
  ];
  if (summary.control)
    lines.push(paint("yellow", `${summary.model} is a scripted control. This is no model's score.`));

  for (const [cause, { length }] of groupBy(items, (item) =>
    item.status === "scored" ? item.cause : undefined,
  )) {
    if (isLimit(cause))
      lines.push(paint("yellow", `${plural(length, noun)} fell short at ${describeLimit(cause, header)}.`));
  }
  if (
    !summary.control &&
    counts.scored > 1 &&
    items.every(({ status, cause }) => status !== "scored" || cause === "empty")
  ) {
    lines.push(
      paint(
        "yellow",
        "Every reply was empty. That is more often the server's set-up than the model: run doctor.",
      ),
    );
  }
  for (const [flag, warning] of Object.entries(WARNINGS)) {
    const { length } = items.filter(({ flags }) => flags.includes(flag));
    if (length > 0) lines.push(paint("yellow", `In ${plural(length, noun)} ${warning}.`));
  }
  const { tokensPerSecond, timeToFirstTokenMs, completionTokens, attemptSeconds } = metrics;
  const speed = [
    tokensPerSecond ? `${decimal(tokensPerSecond)} tokens/s` : "tokens/s unknown",
    timeToFirstTokenMs && `first token after ${decimal(timeToFirstTokenMs / 1000, 2)} s (median)`,
    completionTokens && `${completionTokens} tokens generated`,
    attemptSeconds && `${duration(attemptSeconds)} in attempts`,
  ];
  if (!summary.control && counts.scored > 0) lines.push(speed.filter(Boolean).join(", "));
  if (!summary.control && headroom !== null) {
    const room = headroom < LEAST_HEADROOM ? " With headroom below 3, a gain has nowhere to show." : "";
    const scope = summary.groups.codebase ? "tasks like these, on these codebases" : "items like these";
    lines.push(paint("dim", `The interval speaks of ${scope}.${room}`));
  }
  return lines;
}

/** Each distinct fault once, in full, since it holds the next step. */
function faults({ items }: Summary): string[] {
  const unscored = items.filter((item) => item.status !== "scored");
  const kindOf = ({ status, detail = "" }: SummaryItem) => status + detail.replace(/\d+/g, "");
  return groupBy(unscored, kindOf)
    .slice(0, 8)
    .flatMap(([, [first, ...rest]]) => {
      const others = rest.length > 0 ? ` and ${rest.length} more` : "";
      return first ? `${verdictOf(first)} (${oneLine(first.id)}${others}): ${reasonOf(first, 700)}` : [];
    });
}

/** `command` is how this user starts bench. */
export function renderSummary(summary: Summary, header: Header, command: string): string {
  const { server, version } = header.deployment;
  const where = [
    !summary.control && server !== "unknown" && [server, version].filter(Boolean).join(" "),
    header.sandbox?.name,
  ];
  const run = shellQuote(summary.run);
  const example =
    summary.items.find((item) => item.status !== "scored" || item.score < 1) ?? summary.items[0];
  const regraded = header.regrades?.at(-1);
  const next = [
    regraded &&
      oneLine(
        `Regraded on ${regraded.at.slice(0, 10)} by bench ${regraded.bench.version}${regraded.sandbox ? `, in ${regraded.sandbox.name}` : ""}`,
      ),
    `Stored in ${summary.run}`,
    example && `Look into an item:  ${command} show ${run} ${shellQuote(example.id)}`,
    summary.counts.error + summary.notRun > 0 &&
      `Finish the run:     ${command} ${summary.instrument} run --resume ${run}`,
  ];
  return [
    paint("bold", oneLine([summary.instrument, summary.label, ...where].filter(Boolean).join(" · "))),
    summary.items.length > 0 && itemTable(summary, header.settings.repeats > 1),
    groupTable(summary),
    endpointTable(summary),
    ...(summary.tables ?? []).map(
      ({ title, heading, rows }) =>
        `${oneLine(title)}\n${table(
          heading.map(oneLine),
          rows.map((row) => row.map(oneLine)),
        )}`,
    ),
    headline(summary, header).join("\n"),
    faults(summary).join("\n"),
    next.flatMap((line) => (line ? line.replace(/\p{Cc}/gu, "\ufffd") : [])).join("\n"),
  ]
    .filter(Boolean)
    .join("\n\n");
}
