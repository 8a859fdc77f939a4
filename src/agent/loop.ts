import type { Sandbox } from "../../sandboxes/sandbox.ts";
import { hasCallInText } from "../model/calls-in-text.ts";
import type { Message, Model, Reply } from "../model/chat.ts";
import { listWorkspace } from "./file-tools.ts";
import { formatFirstMessage, formatParseFailure, NOTES } from "./prompts.ts";
import { callTool, FINISH_TOOL_NAME, TOOL_NAMES, TOOL_SPECS } from "./toolbox.ts";

export type StopReason =
  "finish" | "no_tool_call" | "max_turns" | Exclude<Reply["finish"], "stop" | "unparseable">;

export type Episode = {
  model: Model;
  sandbox: Sandbox;
  systemPrompt: string;
  prompt: string;
  maxTurns: number;
  flag(name: string): void;
};

/** The answer to a reply from which no call can run. */
function getReminder({ finish, parseError, content }: Reply): { content: string; flag?: string } {
  if (finish === "unparseable")
    return { content: formatParseFailure(parseError), flag: "malformed_arguments" };
  if (hasCallInText(content, TOOL_NAMES)) return { content: NOTES.callAsText, flag: "tool_call_as_text" };
  return { content: NOTES.noCall };
}

export async function runEpisode(episode: Episode): Promise<StopReason> {
  const { model, sandbox, systemPrompt, prompt, maxTurns, flag } = episode;
  const messages: Message[] = [
    { role: "system", content: systemPrompt },
    {
      role: "user",
      content: formatFirstMessage(prompt, await listWorkspace(sandbox)),
      requestsToolCall: true,
    },
  ];
  // Each call with its result, since the workspace last changed.
  const seenResults = new Set<string>();
  // The reminders since the last call. A model that corrects one error and makes another gets a new one.
  const sentReminders = new Set<string>();

  for (let turn = 0; turn < maxTurns; turn++) {
    const reply = await model.chat({ messages, tools: TOOL_SPECS });
    // No call runs from a truncated reply.
    if (reply.finish !== "stop" && reply.finish !== "unparseable") return reply.finish;
    const calls = reply.finish === "unparseable" ? [] : reply.toolCalls;
    messages.push({ role: "assistant", ...reply, toolCalls: calls });

    if (calls.length === 0) {
      const reminder = getReminder(reply);
      if (reminder.flag) flag(reminder.flag);
      if (sentReminders.has(reminder.content)) return "no_tool_call";
      sentReminders.add(reminder.content);
      messages.push({ role: "user", content: reminder.content, requestsToolCall: true });
      continue;
    }
    sentReminders.clear();

    const hasOtherCalls = calls.some(({ name }) => name !== FINISH_TOOL_NAME);
    for (const call of calls) {
      if (call.name === FINISH_TOOL_NAME && hasOtherCalls) {
        messages.push({ role: "tool", callId: call.id, content: NOTES.finishDeferred });
        continue;
      }
      const result = await callTool(call, sandbox);
      if (result.isFinish) return "finish";
      if (result.flag) flag(result.flag);
      const key = `${call.name}\0${call.arguments}\0${result.content}`;
      const isRepeat = seenResults.has(key);
      if (isRepeat) flag("repeated_tool_call");
      else if (/^(write|edit)_file$/.test(call.name) && !result.content.startsWith("Error"))
        seenResults.clear();
      seenResults.add(key);
      const content = isRepeat ? `${result.content}\n${NOTES.repeated}` : result.content;
      messages.push({ role: "tool", callId: call.id, content });
    }
  }
  return "max_turns";
}
