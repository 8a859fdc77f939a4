import { gzipSync } from "node:zlib";
import { redactSecrets } from "../../base/secrets.ts";
import { clip, oneLine, plural, printable } from "../../base/text.ts";
import type { Row } from "../../decide/board.ts";
import type { ToolCall } from "../../model/chat.ts";
import { parseArguments } from "../../model/wire.ts";
import { tokensPerSecond } from "../../run/cost.ts";
import type { Attempt, Outcome, Turn } from "../../run/records.ts";
import type { Standing } from "../../run/store.ts";
import { causeInWords } from "../causes.ts";
import { decimal, duration } from "../format.ts";
import { mayIncludeContent } from "../privacy.ts";
import { type Look, lookOf } from "./look.ts";

/** In a pack, `text` is an index into `texts`, since models are given the same prompt and read the same files. */
export type Block<Text = number> = {
  kind: "prompt" | "reply" | "reasoning" | "call" | "result" | "diff" | "exhibit" | "passed" | "failed";
  title: string;
  note?: string;
  text: Text;
  isFolded?: boolean;
};

export type PackedAttempt = Pick<Look, "state" | "verdict"> & {
  column: number;
  name: string;
  reason: string;
  cost: string;
  turns: Block[];
  findings: Block[];
};

/** Every attempt at one item. */
export type Pack = { attempts: PackedAttempt[]; texts: string[]; isSideBySide: boolean };

/** A longer result or prompt starts folded, so that the shape of an episode shows at a glance. */
const MOST_OPEN_LINES = 12;
const MOST_OPEN_PROMPT = 4000;

const OMITTED_BLOCK: Block<string> = {
  kind: "exhibit",
  title: "Transcript omitted",
  note: "This task is not bundled. To include it, write the page with --include-transcripts.",
  text: "",
};

const lineCount = (text: string) => text.trimEnd().split("\n").length;

function callBlock({ name, arguments: text }: ToolCall): Block<string> {
  const parsed = parseArguments(text);
  if (!parsed) return { kind: "call", title: name, note: "malformed", text };
  const shown = Object.entries(parsed).map(([key, value]) => {
    const written = typeof value === "string" ? value : JSON.stringify(value);
    return `${key}:${written.includes("\n") ? "\n" : " "}${written}`;
  });
  const isBrief = shown.join("").length < 120 && !shown.join("").includes("\n");
  return {
    kind: "call",
    title: name,
    ...(isBrief ? { note: shown.join(" · "), text: "" } : { text: shown.join("\n\n") }),
  };
}

function turnBlocks(transcript: Turn[], isSingle: boolean): Block<string>[] {
  let number = 0;
  return transcript.flatMap((turn): Block<string> | Block<string>[] => {
    const text = turn.content;
    if (turn.role === "tool") {
      const lines = lineCount(text);
      return {
        kind: "result",
        title: "result",
        note: plural(lines, "line"),
        text,
        isFolded: lines > MOST_OPEN_LINES,
      };
    }
    if (turn.role !== "assistant") {
      const isSystem = turn.role === "system";
      const isFolded = isSystem || text.length > MOST_OPEN_PROMPT;
      return { kind: "prompt", title: isSystem ? "System prompt" : "Prompt", text, isFolded };
    }
    const note = turn.finish === "stop" ? undefined : causeInWords(turn.finish);
    const reply = { kind: "reply", title: isSingle ? "Answer" : `Turn ${++number}`, note, text } as const;
    const reasoning = {
      kind: "reasoning",
      title: "reasoning",
      text: turn.reasoning,
      isFolded: true,
    } as const;
    return [reply, ...(turn.reasoning.trim() ? [reasoning] : []), ...turn.toolCalls.map(callBlock)];
  });
}

function findingBlocks(
  { instrument }: Row["measured"],
  attempt: Attempt,
  outcome?: Outcome,
): Block<string>[] {
  const evidence = instrument.evidence.safeParse(attempt.evidence);
  const exhibits = (evidence.success && instrument.exhibits?.(evidence.data)) || [];
  const checks = outcome?.status === "scored" ? outcome.checks : [];
  return [
    ...checks.map(({ name, passed, detail, output = "" }): Block<string> => {
      const kind = passed ? "passed" : "failed";
      return { kind, title: `${name} ${kind}`, note: detail, text: output, isFolded: passed };
    }),
    ...exhibits.map(({ title, text }): Block<string> => {
      if (lineCount(text) === 1) return { kind: "exhibit", title, note: text, text: "" };
      return { kind: /^--- .*\n\+\+\+ /m.test(text) ? "diff" : "exhibit", title, text };
    }),
  ];
}

function costInWords({ cost, flags }: Standing, outcome: Outcome | undefined, isControl: boolean): string {
  const rate = tokensPerSecond([cost]);
  const spent = [
    cost.turns > 1 && plural(cost.turns, "turn"),
    cost.completionTokens !== undefined && plural(cost.completionTokens, "token"),
    duration(cost.seconds),
    rate ? `${decimal(rate)} tokens/s` : "tokens/s unknown",
  ];
  const flagged = new Set([...flags, ...(outcome?.status === "scored" ? outcome.flags : [])]);
  return [...(isControl ? ["A scripted control, not a model"] : spent), ...flagged]
    .filter(Boolean)
    .join(" · ");
}

function reasonInWords(outcome: Outcome | undefined): string {
  if (!outcome) return "";
  if (outcome.status !== "scored") return `Left out of the score (${outcome.cause}): ${outcome.detail}`;
  return [outcome.cause && causeInWords(outcome.cause), outcome.detail].filter(Boolean).join(": ");
}

/** Gzipped JSON in base64. Only this item's attempts are in memory meanwhile. */
export function packItem(rows: Row[], id: string, includeTranscripts: boolean): string {
  const found = rows.flatMap(({ measured, name }, column) => {
    const { run } = measured;
    const { repeats } = run.header.settings;
    return Array.from({ length: repeats }, (_, repeat) => {
      const standing = run.standing({ id, repeat });
      const numbered = repeats > 1 ? `${name} #${repeat}` : name;
      return standing ? { measured, column, standing, name: numbered } : [];
    }).flat();
  });
  const isSideBySide = found.every(({ standing }) => standing.cost.turns <= 1);
  const texts = new Map<string, number>();
  const indexOf = (text: string) => texts.get(text) ?? texts.set(text, texts.size).size - 1;
  const packBlock = ({ title, note, text, ...rest }: Block<string>): Block => ({
    ...rest,
    title: clip(oneLine(title), 200),
    note: note && oneLine(note),
    text: indexOf(text),
  });

  const attempts = found.map(({ measured, column, standing, name }): PackedAttempt => {
    const { run, summary, header } = measured;
    const { outcome } = standing;
    const { state, verdict } = lookOf(outcome ? [outcome] : []);
    const cost = oneLine(costInWords(standing, outcome, summary.control));
    const overview = { column, name: oneLine(name), state, verdict, cost };
    if (!mayIncludeContent(header, includeTranscripts)) {
      // Not `detail`: it quotes test names, expected answers and replies.
      const reason = oneLine(outcome?.cause ? causeInWords(outcome.cause) : "");
      return { ...overview, reason, turns: [], findings: [packBlock(OMITTED_BLOCK)] };
    }
    // The store keeps a key that is part of the task. A page is shared, and is never graded.
    const attempt = redactSecrets(run.readAttempt(standing));
    const fullOutcome = run.readGrade(standing)?.outcome ?? attempt.fault;
    return {
      ...overview,
      reason: oneLine(reasonInWords(fullOutcome)),
      turns: turnBlocks(attempt.transcript, isSideBySide).map(packBlock),
      findings: findingBlocks(measured, attempt, fullOutcome).map(packBlock),
    };
  });
  const pack: Pack = {
    attempts,
    isSideBySide,
    texts: [...texts.keys()].map((text) => printable(text).trimEnd()),
  };
  return gzipSync(JSON.stringify(pack)).toString("base64");
}
