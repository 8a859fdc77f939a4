import { type ChatBody, chunksOf, delta, type Script, sendEvents } from "./scripted-server.ts";

/** Whether each switch is set in a request. */
export const SWITCHES = {
  template: (body: ChatBody) =>
    JSON.stringify(body.chat_template_kwargs ?? "").includes('"enable_thinking":false'),
  effort: (body: ChatBody) => body.reasoning_effort === "none",
  prefill: (body: ChatBody) => body.messages.at(-1)?.content.includes("</think>") ?? false,
};

/** A model that spends 100 tokens and `thinkingMs` on reasoning whenever `thinks` says so, and 10 on its answer. */
export function thinkingModel(
  thinks: (body: ChatBody) => boolean,
  answer: (body: ChatBody, hasThought: boolean) => string = () => "11:15",
  thinkingMs = 0,
): Script {
  return async (body, response) => {
    const hasThought = thinks(body);
    if (hasThought) await new Promise((resolve) => setTimeout(resolve, thinkingMs));
    const rest = chunksOf(answer(body, hasThought), body, { completion_tokens: hasThought ? 110 : 10 });
    return sendEvents(response, [delta({ reasoning_content: hasThought ? "Let me see." : "" }), ...rest]);
  };
}
