import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import type { Step } from "../../src/model/scripted.ts";

export type ChatBody = {
  model: string;
  messages: { role: string; content: string }[];
  tools?: unknown[];
  [field: string]: unknown;
};

/** A step, or nothing if the script wrote the response itself. */
export type Script = (
  body: ChatBody,
  response: ServerResponse,
) => Step | undefined | Promise<Step | undefined>;

export type ScriptedServer = {
  endpoint: string;
  /** The chat requests so far, the warm-up aside. */
  requests: ChatBody[];
  close(): Promise<void>;
};

type Options = {
  models?: string[];
  port?: number;
  /** Other routes by path: a JSON body, or a handler. */
  routes?: Record<string, unknown>;
};

export function sendJson(response: ServerResponse, status: number, body: unknown): undefined {
  response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(body));
}

export function sendEvents(
  response: ServerResponse,
  chunks: readonly unknown[],
  { end = true } = {},
): undefined {
  if (!response.headersSent) response.writeHead(200, { "content-type": "text/event-stream" });
  response.write(chunks.map((chunk) => `data: ${JSON.stringify(chunk)}\n\n`).join(""));
  if (end) response.end("data: [DONE]\n\n");
}

export const delta = (part: object, finish_reason: string | null = null) => ({
  choices: [{ delta: part, finish_reason }],
});

export const turnOf = ({ messages }: ChatBody) => messages.filter(({ role }) => role === "assistant").length;

/** A script that gives these steps in every conversation, and then says nothing. */
export const inTurn =
  (...steps: Step[]): Script =>
  (body) =>
    steps[turnOf(body)] ?? "";

/** The chunks of one reply, with token counts of four characters each unless `usage` says otherwise. */
export function chunksOf(step: Step, body: ChatBody, usage = {}) {
  const toCall = (call: Exclude<Step, string>[number], index: number) => ({
    index,
    id: `id-${turnOf(body)}-${index}`,
    type: "function",
    function: { name: call.name, arguments: JSON.stringify(call.arguments) },
  });
  const tokens = (value: unknown) => Math.ceil(JSON.stringify(value).length / 4);
  return [
    typeof step === "string"
      ? delta({ content: step }, "stop")
      : delta({ tool_calls: step.map(toCall) }, "tool_calls"),
    {
      model: body.model,
      choices: [],
      usage: {
        prompt_tokens: tokens([body.messages, body.tools]),
        completion_tokens: tokens(step),
        ...usage,
      },
    },
  ] as const;
}

/** The same reply, whole, for a client that does not stream. */
function completionOf(step: Step, body: ChatBody) {
  const [reply, { model, usage }] = chunksOf(step, body);
  const choices = reply.choices.map(({ delta: message, finish_reason }) => ({
    index: 0,
    message: { role: "assistant", ...message },
    finish_reason,
  }));
  const total_tokens = usage.prompt_tokens + usage.completion_tokens;
  return {
    id: "scripted",
    object: "chat.completion",
    created: 0,
    model,
    choices,
    usage: { ...usage, total_tokens },
  };
}

/** An OpenAI-compatible server on a free loopback port. The model is all that tests ever fake. */
export async function startScriptedServer(
  script: Script,
  { models = ["scripted"], port = 0, routes = {} }: Options = {},
): Promise<ScriptedServer> {
  const requests: ChatBody[] = [];

  async function respond(request: IncomingMessage, response: ServerResponse) {
    const path = request.url?.split("?")[0] ?? "";
    const route = routes[path];
    if (typeof route === "function") return route(request, response);
    if (route) return sendJson(response, 200, route);
    if (path === "/v1/models") return sendJson(response, 200, { data: models.map((id) => ({ id })) });
    if (path !== "/v1/chat/completions") return sendJson(response, 404, { error: "no such route" });
    const body: ChatBody = JSON.parse(await text(request));
    const isWarmUp = body.messages[0]?.content === "Say OK.";
    if (!isWarmUp) requests.push(body);
    const step = isWarmUp ? "OK" : await script(body, response);
    if (step === undefined) return;
    if (body.stream) sendEvents(response, chunksOf(step, body));
    else sendJson(response, 200, completionOf(step, body));
  }

  // On a busy machine, a client may not notice in time that an idle connection was closed.
  const server = createServer({ requestTimeout: 0, keepAliveTimeout: 0 }, (request, response) => {
    respond(request, response).catch((error) => response.destroy(error));
  });
  await once(server.listen(port, "127.0.0.1"), "listening");
  return {
    endpoint: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`,
    requests,
    async close() {
      if (!server.listening) return;
      const closed = once(server.close(), "close");
      server.closeAllConnections();
      await closed;
    },
  };
}
