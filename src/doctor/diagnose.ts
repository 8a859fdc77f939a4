import { INSTRUMENT_NAMES, loadInstrument } from "../../instruments/registry.ts";
import { ItemError, UsageError } from "../base/errors.ts";
import { listSome, oneLine, plural } from "../base/text.ts";
import { getContextAdvice } from "../model/advice.ts";
import type { Connection } from "../model/connect.ts";
import { listOtherLoadedModels } from "../model/residency.ts";
import { type Colour, paint } from "../report/format.ts";
import { type CallOptions, withContext } from "../run/context.ts";
import { isControl } from "../run/controls.ts";
import { connectToFirstEndpoint } from "../run/model-provider.ts";
import { settingsSchema } from "../run/settings.ts";
import type { CheckContext } from "./check-context.ts";
import { checkPrefixCache, checkTruncation, checkWindow } from "./context-checks.ts";
import type { Check, Finding } from "./finding.ts";
import { checkReasoning, checkRepeatability, checkToolCalls } from "./model-checks.ts";
import { checkSandbox } from "./sandbox-checks.ts";

const COLOURS: Record<Finding["status"], Colour> = {
  ok: "green",
  note: "yellow",
  unknown: "dim",
  fault: "red",
};

const MODEL_CHECKS = {
  "context window": checkWindow,
  reasoning: checkReasoning,
  "prefix cache": checkPrefixCache,
  truncation: checkTruncation,
  "tool calls": checkToolCalls,
  repeatability: checkRepeatability,
};

/** Any server satisfies this, so a small context size is reported as a finding and not as a usage error. */
const MIN_CONTEXT_TOKENS = 128;

export function renderCheck({ name, status, detail, fix }: Check): string {
  const line = `${paint(COLOURS[status], status.padEnd(8))}${name.padEnd(21)}${oneLine(detail)}`;
  return fix ? `${line}\n${" ".repeat(29)}${paint("bold", "Fix:")} ${oneLine(fix)}` : line;
}

function describeConnection({
  deployment: { server, version, model, identity },
  endpoint,
}: Connection): Check[] {
  const kind =
    server === "unknown" ? "An OpenAI-compatible server" : [server, version].filter(Boolean).join(" ");
  const facts = [model, identity.quantisation, identity.bytes && `${(identity.bytes / 1e9).toFixed(2)} GB`];
  return [
    { name: "server", status: "ok", detail: `${kind} at ${endpoint.baseUrl}` },
    { name: "model", status: "ok", detail: facts.filter(Boolean).join(", ") },
  ];
}

const countChecks = (checks: Check[], status: Finding["status"]) =>
  checks.filter((check) => check.status === status).length;

export function renderDiagnosis(checks: Check[]): string {
  const faultCount = countChecks(checks, "fault");
  const unknownCount = countChecks(checks, "unknown");
  const suffix = unknownCount > 0 ? `; ${plural(unknownCount, "check")} could not be made` : "";
  return `${faultCount === 0 ? "No faults" : plural(faultCount, "fault")}${suffix}.`;
}

/** Runs every check, and returns what `--json` prints. `onCheck` is called as each one finishes. */
export async function diagnose(call: CallOptions & { onCheck?(check: Check): void }) {
  const settings = settingsSchema.parse({ ...call, noThink: false, context: undefined });
  if (isControl(settings.model))
    throw new UsageError("doctor examines a model server, and a control has none. Give a --model.");
  const instruments = await Promise.all(INSTRUMENT_NAMES.map(loadInstrument));
  const needs = instruments.map(({ name, window }) => ({ name, window: call.context ?? window }));

  return withContext(call, { settings }, async (context) => {
    const checks: Check[] = [];
    function addCheck(check: Check) {
      checks.push(check);
      call.onCheck?.(check);
    }
    const connection = await connectToFirstEndpoint(context, { window: MIN_CONTEXT_TOKENS });
    describeConnection(connection).forEach(addCheck);
    const others = await listOtherLoadedModels(connection);
    if (others.length > 0) {
      const detail = `${listSome(others)} share the server's memory, and may slow this model.`;
      addCheck({
        name: "other models",
        status: "note",
        detail,
        fix: "Unload them before you measure speed.",
      });
    }
    const { model, deployment } = connection;
    const maxContextTokens = Math.max(...needs.map(({ window }) => window));
    const chat: CheckContext["chat"] = (request) =>
      model.chat({ seed: 0, ...request, signal: context.signal });
    const checkContext: CheckContext = { deployment, needs, maxContextTokens, chat };
    for (const [name, check] of Object.entries(MODEL_CHECKS)) {
      const finding = await check(checkContext).catch((error): Finding => {
        if (!(error instanceof ItemError)) throw error;
        if (error.reason !== "truncated_prompt")
          return { status: "fault", detail: error.message, fix: "See the server's log for the cause." };
        return {
          status: "fault",
          detail: "The check's prompt did not fit the window.",
          fix: getContextAdvice(deployment.server, maxContextTokens),
        };
      });
      addCheck({ name, ...finding });
    }
    (await checkSandbox(context)).forEach(addCheck);

    return { ok: countChecks(checks, "fault") === 0, checks };
  });
}
