import { oneLine, printable } from "../base/text.ts";
import type { ToolCall } from "../model/chat.ts";
import { parseArguments } from "../model/wire.ts";
import type { Attempt, Outcome, Turn } from "../run/records.ts";
import { duration, paint } from "./format.ts";
import { reasonOf, verdictOf } from "./terminal.ts";

/** Indented, so that nothing a model wrote can pass for one of our headings. */
const quoted = (text: string, depth = 2) => printable(text).trimEnd().replace(/^/gm, " ".repeat(depth));

const heading = (text: string) => paint("bold", `── ${oneLine(text)}`);

function renderCall({ name, arguments: text }: ToolCall): string {
  const parameters = Object.entries(parseArguments(text) ?? { "(malformed)": text }).map(([key, value]) => {
    const shown = typeof value === "string" ? value : JSON.stringify(value);
    return shown.includes("\n") ? `    ${oneLine(key)}:\n${quoted(shown, 6)}` : quoted(`${key}: ${shown}`, 4);
  });
  return [paint("cyan", `  → ${oneLine(name)}`), ...parameters].join("\n");
}

function renderTurns(transcript: Turn[]): string[] {
  const toolOf = new Map<string, string>();
  let number = 0;
  return transcript.map((turn) => {
    if (turn.role === "tool")
      return `${heading(`result of ${toolOf.get(turn.callId) ?? "a tool"}`)}\n${quoted(turn.content)}`;
    if (turn.role !== "assistant") return `${heading(turn.role)}\n${quoted(turn.content)}`;
    for (const { id, name } of turn.toolCalls) toolOf.set(id, name);
    const { completionTokens, totalMs } = turn.usage;
    const facts = [
      completionTokens && `${completionTokens} tokens`,
      duration(totalMs / 1000),
      turn.finish !== "stop" && turn.finish,
    ];
    return [
      heading(`model, turn ${++number} (${facts.filter(Boolean).join(", ")})`),
      turn.reasoning && paint("dim", quoted(`(reasoning) ${turn.reasoning}`)),
      turn.content.trim() && quoted(turn.content),
      ...turn.toolCalls.map(renderCall),
    ]
      .filter(Boolean)
      .join("\n");
  });
}

/** One attempt in full: the conversation, the instrument's exhibits, each check, and the verdict last. */
export function renderAttempt(
  attempt: Attempt,
  outcome: Outcome | undefined,
  exhibits: { title: string; text: string }[],
): string {
  const checks = (outcome?.status === "scored" ? outcome.checks : []).map(
    ({ name, passed, detail, output }) =>
      [heading(`${name}: ${passed ? "passed" : (detail ?? "failed")}`), output && quoted(output)]
        .filter(Boolean)
        .join("\n"),
  );
  const verdict = outcome ? `${verdictOf(outcome)} ${reasonOf(outcome, 2000)}` : "not graded yet";
  return [
    ...renderTurns(attempt.transcript),
    ...exhibits.map(({ title, text }) => `${heading(title)}\n${quoted(text)}`),
    ...checks,
    `${oneLine(attempt.id)} #${attempt.repeat}: ${verdict}`.trimEnd(),
  ].join("\n\n");
}
