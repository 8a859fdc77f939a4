import { z } from "zod";
import { whyUnanswerable } from "../../../../instruments/intent-router/bfcl/answer.ts";
import { type BfclRecord, messagesSchema } from "../../../../instruments/intent-router/bfcl/item.ts";
import { namesOf } from "../../../../instruments/intent-router/tools.ts";
import { readRecords } from "../../../base/json-lines.ts";
import type { Dropped } from "../../candidate.ts";
import { redactText } from "../../secrets/filter.ts";
import type { Category } from "./categories.ts";
import { functionSchema, toolName, toTool } from "./tools.ts";

const id = z.string().trim().min(1);
const questionSchema = z.object({ id, question: z.array(messagesSchema), function: z.array(functionSchema) });
const answerSchema = z.object({
  id,
  ground_truth: z.array(z.record(z.string(), z.record(z.string(), z.array(z.unknown())))).min(1),
});

type Calls = BfclRecord["calls"];

/** What each record of the category expects, by its id. */
function readAnswers({ name, answers }: Category): (id: string) => Calls | undefined {
  if (name.endsWith("irrelevance")) return () => [];
  if (name.endsWith("relevance")) return () => "any";
  const byId = new Map(readRecords(answers, answerSchema).map(({ id, ground_truth }) => [id, ground_truth]));
  return (id) =>
    byId
      .get(id)
      ?.flatMap((call) => Object.entries(call).map(([name, args]) => ({ tool: toolName(name), args })));
}

function whyUnpassable({ calls, tools }: BfclRecord): string | undefined {
  if (calls === "any") return tools.length === 0 ? "it expects a call, and offers no function" : undefined;
  return calls
    .map((call) =>
      namesOf(tools).includes(call.tool) ? whyUnanswerable(call, tools) : `${call.tool} is not offered`,
    )
    .find(Boolean);
}

function convert(
  question: z.infer<typeof questionSchema>,
  bucket: string,
  calls?: Calls,
): BfclRecord | Dropped {
  const [messages, ...laterTurns] = question.question;
  if (!messages || laterTurns.length > 0) return { dropped: "it does not have exactly one turn" };
  if (!calls) return { dropped: "it has no possible answer" };
  const tools = question.function.map(toTool);
  if (new Set(namesOf(tools)).size < tools.length)
    return { dropped: "two functions have one name, once dots become underscores" };
  const record = { id: question.id, rules: "bfcl" as const, bucket, messages, tools, calls };
  const json = JSON.stringify(record);
  // Redacting could leave an expected argument that the question no longer gives.
  if (redactText(json) !== json) return { dropped: "it holds a credential" };
  const detail = whyUnpassable(record);
  return detail ? { dropped: "no reply can pass it", detail } : record;
}

export function convertCategory(category: Category) {
  const questions = readRecords(category.questions, questionSchema);
  const callsOf = readAnswers(category);
  const results = questions.map((each) => ({
    id: each.id,
    ...convert(each, category.name, callsOf(each.id)),
  }));
  return {
    records: results.flatMap((each) => ("dropped" in each ? [] : each)),
    dropped: results.flatMap((each) =>
      "dropped" in each ? { id: each.id, reason: each.dropped, detail: each.detail } : [],
    ),
  };
}
