import { ItemError } from "../base/errors.ts";
import { clip } from "../base/text.ts";
import { getFixAdvice } from "../model/advice.ts";
import { hasCallInText } from "../model/calls-in-text.ts";
import type { Message, ToolSpec } from "../model/chat.ts";
import { RequestFailure } from "../model/failures.ts";
import { describeThinking, findThinkSwitch } from "../model/think-switch.ts";
import { parseArguments } from "../model/wire.ts";
import { type CheckContext, chatUntilAnswer, sendPrompt } from "./check-context.ts";
import type { Finding } from "./finding.ts";

const WEATHER: ToolSpec = {
  type: "function",
  function: {
    name: "get_weather",
    description: "Get the weather in a city",
    parameters: { type: "object", properties: { city: { type: "string" } }, required: ["city"] },
  },
};

/** Long enough for `prompt_tokens` to show whether the template dropped it. */
const FORECAST = `Sunny, 23 degrees. ${"The day after will be much the same. ".repeat(12)}`;
const MIN_FORECAST_TOKENS = 90;

export async function checkReasoning(checkContext: CheckContext): Promise<Finding> {
  const { server } = checkContext.deployment;
  const thinking = await findThinkSwitch(checkContext, server);
  checkContext.thinking = thinking;
  const summary = describeThinking(thinking);
  if (thinking.state === "never") {
    if (!thinking.isUnsure) return { status: "ok", detail: summary };
    const detail =
      "A short question got a reply that did not end in 1,024 tokens. It may be reasoning that has no opening tag.";
    return { status: "unknown", detail, fix: getFixAdvice("reasoning", server) };
  }
  const field = thinking.sample.reasoningField;
  const detail = `It arrives ${field ? `in the ${field} field` : "inside the answer's text, and bench takes it out"}. ${summary}`;
  if (!field) return { status: "note", detail, fix: getFixAdvice("reasoning", server) };
  return { status: thinking.state === "switchable" ? "ok" : "note", detail };
}

async function checkToolRoundTrip(checkContext: CheckContext): Promise<Finding> {
  const createFault = (detail: string): Finding => ({ status: "fault", detail });
  const messages: Message[] = [{ role: "user", content: "Call get_weather with city Paris." }];
  const reply = await chatUntilAnswer(checkContext, { messages, tools: [WEATHER] });
  const [call] = reply.toolCalls;
  if (!call) {
    const excerpt = `"${clip(reply.content, 100)}"`;
    if (hasCallInText(reply.content, [WEATHER.function.name]))
      return createFault(`The model wrote its call as text, which the server did not parse: ${excerpt}`);
    const isStillThinking = reply.finish === "max_tokens" && reply.content.trim() === "";
    if (isStillThinking)
      return { status: "unknown", detail: "The model was still reasoning when the check ran out of tokens." };
    return createFault(`Asked to call a tool, the model made no call: ${excerpt}`);
  }
  if (call.name !== WEATHER.function.name || !/paris/i.test(String(parseArguments(call.arguments)?.city))) {
    return createFault(`The call came garbled: ${clip(`${call.name} ${call.arguments}`, 100)}`);
  }
  // Copy the messages, so that the client does not report a dropped result as truncation.
  const history: Message[] = [
    ...messages.map((message) => ({ ...message })),
    { role: "assistant", ...reply },
    ...reply.toolCalls.map(({ id }): Message => ({ role: "tool", callId: id, content: FORECAST })),
  ];
  const { usage } = await checkContext.chat({
    messages: history,
    tools: [WEATHER],
    ...checkContext.thinking?.off,
    maxTokens: 1,
  });
  const addedTokens = (usage.promptTokens ?? Infinity) - (reply.usage.promptTokens ?? 0);
  if (addedTokens >= 0 && addedTokens < MIN_FORECAST_TOKENS)
    return createFault("A native call came, but its result never reached the model's prompt.");
  return { status: "ok", detail: "A native call came, and the server took its result back." };
}

export async function checkToolCalls(checkContext: CheckContext): Promise<Finding> {
  const finding = await checkToolRoundTrip(checkContext).catch((error): Finding => {
    if (!(error instanceof ItemError) || !(error.cause instanceof RequestFailure)) throw error;
    return { status: "fault", detail: error.message.replace(/\)\. .*/s, ").") };
  });
  const fix = `${getFixAdvice("tools", checkContext.deployment.server)} Or measure it with --tool-format xml or json.`;
  return finding.status === "fault" ? { ...finding, fix } : finding;
}

export async function checkRepeatability(checkContext: CheckContext): Promise<Finding> {
  const texts = [];
  // The seed affects the reply only if the server is sampling.
  for (const seed of [1, 2, 3]) {
    const request = { seed, maxTokens: 40, fields: { temperature: 0 } };
    const { reasoning, content } = await sendPrompt(
      checkContext,
      "Invent a name for a ship, and tell its story.",
      request,
    );
    texts.push(reasoning + content);
  }
  const [cold, warm, repeated] = texts;
  if (warm !== repeated) {
    const fix = `${getFixAdvice("sampling", checkContext.deployment.server)} If it stays so, use --repeats.`;
    return { status: "fault", detail: "One prompt gave different replies at temperature 0.", fix };
  }
  if (cold === warm)
    return { status: "ok", detail: "One prompt gave the same reply three times at temperature 0." };
  const detail =
    "At temperature 0, a cached prompt gave another reply than a cold one, so scores can move a little between runs.";
  return { status: "note", detail };
}
