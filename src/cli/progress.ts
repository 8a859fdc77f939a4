import { createRequire } from "node:module";
import { clip, oneLine, printable } from "../base/text.ts";
import { parseArguments } from "../model/wire.ts";
import { decimal, duration } from "../report/format.ts";
import { reasonOf, verdictOf } from "../report/terminal.ts";
import { type Cost, costOf, tokensPerSecond } from "../run/cost.ts";
import type { AttemptEvent } from "../run/events.ts";
import { slotKey, type Turn } from "../run/records.ts";
import { print } from "./output.ts";

/** Loaded only for a terminal, since it is slow to import. */
const loadLogUpdate = (): typeof import("log-update") => createRequire(import.meta.url)("log-update");

/** Without a terminal, a long episode prints a status line at this interval. */
const HEARTBEAT_MS = 10_000;

type Activity = { id: string; state: AttemptEvent["type"]; since: number; transcript: readonly Turn[] };

function formatActivity({ id, state, transcript }: Activity): string {
  if (state === "preparing") return `${id}  preparing`;
  const replies = transcript.filter((turn) => turn.role === "assistant");
  const [call] = replies.at(-1)?.toolCalls ?? [];
  const { path, command, pattern } = parseArguments(call?.arguments ?? "") ?? {};
  const subject = [command, pattern, path].find((value) => typeof value === "string") ?? "";
  const tool = call ? clip(oneLine(`${clip(call.name, 40)} ${clip(subject, 200)}`), 48) : "";
  const rate = tokensPerSecond([costOf({ seconds: 0, transcript: replies })]);
  const doing = state === "replied" ? tool || "replied" : `generating${tool && ` after ${tool}`}`;
  const turn = replies.length + Number(state === "generating");
  return `${id}  turn ${turn}  ${doing}${rate ? `  ${decimal(rate)} tokens/s` : ""}`;
}

/** On a terminal, a live view under a line for each finished item. In a pipe, plain lines. */
export function createProgress(total: number, concurrency: number) {
  const stream = process.stderr;
  const live =
    stream.isTTY && process.env.TERM !== "dumb"
      ? loadLogUpdate().createLogUpdate(stream, { showCursor: true })
      : undefined;
  const active = new Map<string, Activity>();
  const started = Date.now();
  const spent = { attempts: 0, seconds: 0 };
  let [finished, grading, printedAt] = [0, 0, started];

  function formatTimeLeft(): string {
    if (spent.attempts === 0 || finished === total) return "";
    // The clock is the better guide when grading, not the model, is what holds things up.
    const each = Math.max(
      spent.seconds / spent.attempts / Math.max(concurrency, active.size),
      (Date.now() - started) / 1000 / finished,
    );
    return `about ${duration(each * (total - finished))} left`;
  }

  function draw() {
    const lines = [...active.values()]
      .slice(0, 8)
      .map((each) => `  ${formatActivity(each)}  (${duration((Date.now() - each.since) / 1000)})`);
    const status = [`${finished} of ${total} done`, grading > 0 && `${grading} to grade`, formatTimeLeft()]
      .filter(Boolean)
      .join(", ");
    live?.([...lines, status].join("\n"));
  }

  function printLine(line: string) {
    live?.clear();
    print(line, stream);
    printedAt = Date.now();
  }

  function recordCost({ turns, seconds }: Cost) {
    if (turns > 0) Object.assign(spent, { attempts: spent.attempts + 1, seconds: spent.seconds + seconds });
  }

  const timer = live && setInterval(draw, 200).unref();
  return {
    log: (text: string) => printLine(printable(text)),
    onEvent(event: AttemptEvent) {
      const [key, id] = [slotKey(event.slot), oneLine(event.slot.id)];
      if (event.type === "requeued") active.delete(key);
      else if (event.type === "grading") {
        active.delete(key);
        grading++;
      } else if (event.type === "graded") {
        const { outcome, cost } = event.standing;
        [finished, grading] = [finished + 1, grading - 1];
        recordCost(cost);
        const parts = [
          outcome && verdictOf(outcome),
          id,
          outcome && reasonOf(outcome, 80),
          !live && formatTimeLeft() && `(${formatTimeLeft()})`,
        ];
        printLine(`[${finished}/${total}] ${parts.filter(Boolean).join("  ")}`);
      } else {
        const activity = {
          id,
          state: event.type,
          since: Date.now(),
          transcript: "transcript" in event ? event.transcript : [],
        };
        active.set(key, activity);
        if (!live && event.type === "replied" && Date.now() - printedAt > HEARTBEAT_MS)
          printLine(`  ${formatActivity(activity)}`);
      }
    },
    stop() {
      clearInterval(timer);
      live?.clear();
    },
  };
}
