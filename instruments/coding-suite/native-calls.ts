import { ItemSkipped, RunHalted } from "../../src/base/errors.ts";
import type { ChatRequest, Model } from "../../src/model/chat.ts";
import { RequestFailure } from "../../src/model/failures.ts";

export const noFunctionCalling = (evidence: string) =>
  new ItemSkipped("no_tools", `${evidence} Native tool calls cannot be measured.`);

/** No tokenizer needs fewer tokens than there are words, and every template shows these at least. */
function wordsToRead({ messages, tools = [] }: ChatRequest): number {
  const descriptions = JSON.stringify(tools).match(/(?<="description":")(?:[^"\\]|\\.)*/g) ?? [];
  const text = [...messages.map(({ content }) => content), ...descriptions].join(" ");
  return text.split(/\s+/).length;
}

/** Skips the item, where a server without function calling would halt the run or have the model blamed. */
export function skippingWithoutTools(model: Model): Model {
  return {
    async chat(request) {
      const reply = await model.chat(request).catch((error) => {
        const failure = error instanceof RunHalted ? error.cause : undefined;
        const isRefusal = failure instanceof RequestFailure && failure.kind === "no_tools";
        throw isRefusal ? noFunctionCalling("The server refuses requests that have tools.") : error;
      });
      // llama-server drops the tools without a word when the model's template has no place for them.
      const { promptTokens = Infinity } = reply.usage;
      if (reply.toolCalls.length === 0 && promptTokens < wordsToRead(request)) {
        throw noFunctionCalling(`The server read only ${promptTokens} tokens, so it left the tools out.`);
      }
      return reply;
    },
  };
}
