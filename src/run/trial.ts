import { randomUUID } from "node:crypto";
import { ItemError, ItemSkipped, messageOf, RunHalted } from "../base/errors.ts";
import { findRegisteredSecrets } from "../base/secrets.ts";
import type { Message, Model } from "../model/chat.ts";
import type { Connection } from "../model/connect.ts";
import type { ToolFormat } from "../model/tool-formats/calls.ts";
import { withToolFormat } from "../model/tool-formats/model.ts";
import type { Context, Instrument, Item, Prepared } from "./instrument.ts";
import { despiteLostSandbox } from "./lost-sandbox.ts";
import type { Attempt, Grade, Outcome, Turn, Unscored } from "./records.ts";

/** The model under test, or a control, which knows each item's answer. */
export type ModelProvider = {
  modelFor(item: Item, format?: ToolFormat): Model;
  isSameModel(name: string): boolean;
  /** Absent for a control. */
  connection?: Connection;
  /** Where several endpoints share the run: a subject for each. */
  replicas?: ModelProvider[];
  /** Connects to its endpoint afresh. Throws unless that answers, with the model that the run began with. */
  reopen?(signal: AbortSignal): Promise<ModelProvider>;
};

export type Trial = {
  item: Item;
  repeat: number;
  subject: ModelProvider;
  /** From `prepareItem`. */
  ready: Promise<Prepared>;
  /** Called before each request and after each reply. */
  onActivity?(transcript: readonly Turn[], state: "generating" | "replied"): void;
};

/** Whatever is thrown, even by a bug of ours, is that item's error and never a score. */
function toFault(error: unknown): Unscored {
  const status = error instanceof ItemSkipped ? "skipped" : "error";
  return { status, cause: error instanceof ItemError ? error.reason : "internal", detail: messageOf(error) };
}

/** A failure waits in the promise for the attempt that it belongs to. */
export function prepareItem(instrument: Instrument, item: Item, context: Context): Promise<Prepared> {
  const ready = instrument.prepare?.(item, context) ?? Promise.resolve({ release() {} });
  ready.catch(() => {});
  return ready;
}

/** Throws only on an interruption. `halt` is set when the remaining items would meet the same fault. */
export async function attemptItem(
  instrument: Instrument,
  { item, repeat, subject, ready: preparing, onActivity }: Trial,
  context: Context,
): Promise<{ attempt: Attempt; halt?: RunHalted }> {
  const { settings, signal } = context;
  let transcript: Turn[] = [];
  let recorded = new WeakSet<Message>();
  const flags = new Set<string>();
  const inner = withToolFormat(subject.modelFor(item, settings.toolFormat), settings.toolFormat);
  const model: Model = {
    async chat(request) {
      for (const message of request.messages) {
        if (message.role !== "assistant" && !recorded.has(message)) {
          transcript.push({ ...message, content: instrument.abridge?.(message.content) ?? message.content });
        }
        recorded.add(message);
      }
      onActivity?.(transcript, "generating");
      const reply = await inner.chat({ seed: settings.seed + repeat, signal, ...request });
      transcript.push({ role: "assistant", ...reply });
      if (reply.model && !subject.isSameModel(reply.model)) flags.add("model_mismatch");
      const allowed = request.maxTokens ?? settings.maxTokens;
      if (reply.finish === "max_tokens" && (reply.usage.completionTokens ?? allowed) < 0.9 * allowed)
        flags.add("cut_below_cap");
      if (reply.finish === "runaway") flags.add("runaway");
      if (settings.noThink && reply.reasoning.trim()) flags.add("reasoned_despite_no_think");
      onActivity?.(transcript, "replied");
      return reply;
    },
  };

  let started = Date.now();
  let result: Pick<Attempt, "evidence" | "fault">;
  let halt: RunHalted | undefined;
  try {
    const evidence = await despiteLostSandbox(item, context, async (isRetry) => {
      // What happened in a lost sandbox is no part of the attempt.
      [transcript, recorded] = [[], new WeakSet()];
      flags.clear();
      const ready = await (isRetry ? prepareItem(instrument, item, context) : preparing);
      started = Date.now();
      const attempting = instrument.attempt(item, {
        ...context,
        model,
        connection: subject.connection,
        repeat,
        ready,
        flag: (name) => void flags.add(name),
      });
      return attempting.finally(() => ready.release());
    });
    result = { evidence };
  } catch (error) {
    signal.throwIfAborted();
    result = { fault: toFault(error) };
    if (error instanceof RunHalted) halt = error;
  }
  const attempt: Attempt = {
    attempt: randomUUID(),
    id: item.id,
    repeat,
    startedAt: new Date(started).toISOString(),
    seconds: (Date.now() - started) / 1000,
    concurrency: settings.concurrency,
    endpoint: subject.connection?.endpoint.baseUrl,
    flags: [...flags],
    transcript,
    // Replies arrive redacted, so any key that is left came from the task.
    ...(findRegisteredSecrets(transcript).size > 0 && { hasTaskSecret: true }),
    ...result,
  };
  return { attempt, halt };
}

/** Throws only on an interruption. */
export async function gradeAttempt(
  instrument: Instrument,
  item: Item,
  attempt: Attempt,
  context: Context,
): Promise<Grade> {
  let outcome: Outcome;
  try {
    const { fault, evidence, transcript } = attempt;
    const grade = () =>
      instrument.grade(item, { evidence: instrument.evidence.parse(evidence), transcript }, context);
    outcome = fault ?? (await despiteLostSandbox(item, context, grade));
  } catch (error) {
    outcome = toFault(error);
  }
  context.signal.throwIfAborted();
  const { id, repeat } = attempt;
  return {
    attempt: attempt.attempt,
    id,
    repeat,
    gradedAt: new Date().toISOString(),
    itemHash: item.hash,
    outcome,
  };
}
