import type { ChatRequest, Reply } from "../model/chat.ts";
import type { Connection } from "../model/connect.ts";
import type { ThinkingSupport } from "../model/think-switch.ts";

/** The state shared by the checks of one model. */
export type CheckContext = {
  deployment: Connection["deployment"];
  /** The context size that each instrument requires. */
  needs: { name: string; window: number }[];
  maxContextTokens: number;
  chat(request: ChatRequest): Promise<Reply>;
  /** Set by checkReasoning, so that later checks can disable reasoning. */
  thinking?: ThinkingSupport;
};

export function sendPrompt(
  { chat }: CheckContext,
  content: string,
  overrides: Partial<ChatRequest>,
): Promise<Reply> {
  return chat({ messages: [{ role: "user", content }], ...overrides });
}

/** Sends `request` with a small token cap, and retries with a larger one if reasoning may have used it up. */
export async function chatUntilAnswer(
  { chat, thinking }: CheckContext,
  request: ChatRequest,
): Promise<Reply> {
  const reply = await chat({ ...request, ...thinking?.off, maxTokens: 128 });
  const isStillThinking = reply.finish === "max_tokens" && reply.toolCalls.length === 0;
  const mayThink = thinking?.state !== "never" || thinking.isUnsure;
  return isStillThinking && mayThink ? chat({ ...request, ...thinking?.off, maxTokens: 4096 }) : reply;
}
