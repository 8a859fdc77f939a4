import type { ChatRequest, Message, Model, Reply, ToolSpec } from "../chat.ts";
import { splitReasoning } from "../reasoning.ts";
import { readCalls, SYNTAXES, type TextFormat, type ToolFormat, writeCalls } from "./calls.ts";
import { describeResult, describeTools } from "./prompts.ts";

const joinParagraphs = (...parts: (string | undefined)[]) => parts.filter(Boolean).join("\n\n");

/** Moves a reply's calls from its text into `toolCalls`, where instruments look for them. */
export function withParsedCalls(
  format: TextFormat,
  reply: Reply,
  tools: readonly ToolSpec[],
  turn = 0,
): Reply {
  const { prose, calls, problem } = readCalls(format, reply.content, tools);
  // Some servers extract calls from the text even if the request has no tools.
  const allCalls = problem ? [] : [...calls, ...reply.toolCalls];
  const text = joinParagraphs(reply.rawContent ?? reply.content, writeCalls(format, reply.toolCalls));
  return {
    ...reply,
    content: prose,
    rawContent: text === prose ? undefined : text,
    toolCalls: allCalls.map((call, index) => ({ ...call, id: `call-${turn}-${index}` })),
    ...(problem && reply.finish === "stop" && { finish: "unparseable", parseError: problem }),
  };
}

/** Keeps the original text of a model's reply, and serializes the calls of a synthetic one. */
function toTextMessage(format: TextFormat, reply: Reply): Message {
  const { rawContent, content, toolCalls } = reply;
  const answer = rawContent
    ? splitReasoning(rawContent).answer
    : joinParagraphs(content, writeCalls(format, toolCalls));
  return { ...reply, role: "assistant", content: answer, toolCalls: [] };
}

/** The messages to send. `source` is the last input message that was merged into each. */
function toPlainChat(format: TextFormat, { messages, tools = [] }: ChatRequest) {
  const chat: { message: Message; source?: Message }[] = [];
  if (tools.length > 0) chat.push({ message: { role: "system", content: describeTools(format, tools) } });

  for (const [index, source] of messages.entries()) {
    const last = chat.at(-1)?.message;
    if (source.role === "assistant") {
      chat.push({ source, message: toTextMessage(format, source) });
    } else if (source.role === "system") {
      const description = index === 0 ? chat.pop()?.message.content : undefined;
      chat.push({
        source,
        message: { role: "system", content: joinParagraphs(source.content, description) },
      });
    } else {
      // Many templates reject consecutive user messages.
      const earlier = last?.role === "user" ? chat.pop()?.message.content : undefined;
      const text = source.role === "tool" ? describeResult(source.content) : source.content;
      const syntax = source.role === "user" && source.requestsToolCall ? SYNTAXES[format].howTo : undefined;
      const content = joinParagraphs(earlier, text, syntax);
      chat.push({ source, message: { role: "user", content } });
    }
  }
  return chat;
}

/** Wraps `model` to exchange tools and calls as text, while the caller sees native tool calls. */
export function withToolFormat(model: Model, format: ToolFormat): Model {
  if (format === "native") return model;
  // TruncationDetector tracks a conversation by the object identity of its messages.
  const sent = new WeakMap<object, Message>();
  function internMessage(key: object, message: Message): Message {
    const cached = sent.get(key);
    if (cached?.content === message.content) return cached;
    sent.set(key, message);
    return message;
  }

  return {
    async chat(request) {
      const { tools = [], ...rest } = request;
      if (tools.length === 0 && !rest.messages.some(({ role }) => role === "tool"))
        return model.chat(request);
      const messages = toPlainChat(format, request).map(({ source, message }) =>
        internMessage(source ?? sent, message),
      );
      const reply = await model.chat({ ...rest, messages });
      return tools.length > 0 ? withParsedCalls(format, reply, tools, messages.length) : reply;
    },
  };
}
