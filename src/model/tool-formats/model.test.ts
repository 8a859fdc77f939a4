import { describe, expect, onTestFinished, test } from "vitest";
import { inTurn, startScriptedServer } from "../../../test/rig/scripted-server.ts";
import { TOOL_SPECS } from "../../agent/toolbox.ts";
import { type ChatRequest, createEmptyReply, type Message, type Model } from "../chat.ts";
import { ChatClient } from "../client.ts";
import { Endpoint } from "../endpoint.ts";
import { call, createScriptedModel, type Step } from "../scripted.ts";
import { SYNTAXES, type TextFormat, writeCalls } from "./calls.ts";
import { withToolFormat } from "./model.ts";

const READ = { name: "read_file", arguments: '{"path":"a.go","start_line":2}' };

/** A conversation with a scripted server, in which each call is answered and each other reply gets a reminder. */
async function runConversation(
  format: TextFormat,
  steps: Step[],
  opening: Message[] = [{ role: "user", content: "Go." }],
) {
  const server = await startScriptedServer(inTurn(...steps));
  onTestFinished(server.close);
  const client = new ChatClient({
    endpoint: new Endpoint(server.endpoint),
    server: "unknown",
    fields: { model: "scripted" },
    timeoutSeconds: 30,
    window: { needed: 4096 },
  });
  const seen: ChatRequest[] = [];
  const watched: Model = {
    chat(request) {
      seen.push(request);
      return client.chat(request);
    },
  };
  const model = withToolFormat(watched, format);
  const messages = [...opening];
  const replies = [];
  for (let turn = 0; turn <= steps.length; turn++) {
    const reply = await model.chat({ messages, tools: TOOL_SPECS });
    replies.push(reply);
    messages.push({ role: "assistant", ...reply });
    for (const { id } of reply.toolCalls)
      messages.push({ role: "tool", callId: id, content: `result ${id}` });
    if (reply.toolCalls.length === 0)
      messages.push({ role: "user", content: "Go on.", requestsToolCall: true });
  }
  return { replies, seen, bodies: server.requests };
}

describe.each<TextFormat>(["xml", "json"])("%s", (format) => {
  const read = writeCalls(format, [READ]);

  test("the server sees a plain chat that only grows at its end", async () => {
    const steps = [`<think>Hm.</think>\nTwo files.\n${read}\n${read}`, "Thinking aloud.", read];
    const opening: Message[] = [
      { role: "system", content: "Be brief." },
      { role: "user", content: "Go." },
    ];
    const { replies, seen, bodies } = await runConversation(format, steps, opening);

    expect(replies[0]).toMatchObject({ content: "Two files.", reasoning: "Hm.", toolCalls: [READ, READ] });
    const last = bodies.at(-1)?.messages ?? [];
    expect(last[0]?.content).toMatch(/^Be brief\.\n\n# Tools.*"name":"edit_file"/s);
    const result = (id: string) => `<tool_response>\nresult call-${id}\n</tool_response>`;
    expect(last.slice(1)).toEqual([
      { role: "user", content: "Go." },
      { role: "assistant", content: steps[0] },
      { role: "user", content: `${result("2-0")}\n\n${result("2-1")}` },
      { role: "assistant", content: steps[1] },
      { role: "user", content: `Go on.\n\n${SYNTAXES[format].howTo}` },
      { role: "assistant", content: steps[2] },
      { role: "user", content: result("6-0") },
    ]);
    for (const body of bodies) {
      expect(body).not.toHaveProperty("tools");
      expect(body.messages).toEqual(last.slice(0, body.messages.length));
    }
    for (const { messages } of seen) {
      for (const [index, message] of messages.entries()) expect(message).toBe(seen.at(-1)?.messages[index]);
    }
  });

  test("a call in the reasoning is no call", async () => {
    const { replies } = await runConversation(format, [`<think>${read}</think>Done.`, `<think>${read}`]);
    expect(replies.flatMap(({ toolCalls }) => toolCalls)).toEqual([]);
  });

  test("a malformed call is marked, and the next message shows the right form", async () => {
    const { replies, bodies } = await runConversation(format, [
      "<tool_call>read it</tool_call>",
      'read_file("a.go")',
    ]);
    expect(replies.map(({ finish }) => finish)).toEqual(["unparseable", "stop", "stop"]);
    const [, , , first, , second] = bodies.at(-1)?.messages ?? [];
    expect(replies[0]?.parseError).toMatch(/line 1, column 12: expected .* but found `read`/);
    expect(first?.content).toMatch(/^Go on\.\n\nTo call a tool.*TOOL_NAME/s);
    expect(second?.content).toMatch(/^Go on\.\n\nTo call a tool.*TOOL_NAME/s);
  });

  test("a call that the server extracted from the text counts, and is sent back as text", async () => {
    const { replies, bodies } = await runConversation(format, [call(READ.name, JSON.parse(READ.arguments))]);
    expect(replies[0]?.toolCalls).toMatchObject([READ]);
    expect(bodies[1]?.messages[2]).toEqual({ role: "assistant", content: read });
  });

  test("a synthetic history is serialized, with roles alternating", async () => {
    const { bodies } = await runConversation(
      format,
      [],
      [
        { role: "user", content: "Go." },
        { role: "assistant", ...createEmptyReply("stop"), toolCalls: [{ id: "1", ...READ }] },
        { role: "tool", callId: "1", content: "text" },
        { role: "user", content: "And now?" },
      ],
    );
    expect(bodies[0]?.messages.slice(2)).toEqual([
      { role: "assistant", content: read },
      { role: "user", content: "<tool_response>\ntext\n</tool_response>\n\nAnd now?" },
    ]);
  });

  test("a control writes its calls as text, which a request with no tools leaves alone", async () => {
    const control = createScriptedModel([call(READ.name, JSON.parse(READ.arguments))], format);
    const reply = await withToolFormat(control, format).chat({
      messages: [{ role: "user", content: "Go." }],
    });
    expect(reply).toMatchObject({ content: read, toolCalls: [] });
  });
});
