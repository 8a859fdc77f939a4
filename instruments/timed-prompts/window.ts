import { ItemError, ItemSkipped } from "../../src/base/errors.ts";
import { getContextAdvice } from "../../src/model/advice.ts";
import { type ChatRequest, createEmptyReply, type Model, type Reply } from "../../src/model/chat.ts";
import type { Deployment } from "../../src/model/deployment.ts";
import { ADAPTERS } from "../../src/model/servers/registry.ts";

/** A prompt that was refused or cut ends in `context_overflow`, however small the window. */
export function chatOrOverflow(model: Model, request: ChatRequest): Promise<Reply> {
  return model.chat(request).catch((error) => {
    if (error instanceof ItemError && error.reason === "truncated_prompt")
      return createEmptyReply("context_overflow");
    throw error;
  });
}

/** A skip that names the setting which makes room for a prompt of `tokens` and its reply. */
export function doesNotFit(
  cause: "context_overflow" | "truncated_prompt",
  what: string,
  tokens: number,
  deployment?: Deployment,
): ItemSkipped {
  const window = (Math.ceil(tokens / 1024) + 1) * 1024;
  const server = !deployment || deployment.server === "control" ? "unknown" : deployment.server;
  const flag = ADAPTERS[server].hasDynamicContext ? ` Or pass --context ${window}.` : "";
  return new ItemSkipped(cause, `${what} ${getContextAdvice(server, window)}${flag}`);
}
