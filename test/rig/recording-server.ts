import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { onTestFinished } from "vitest";
import { type ChatBody, chunksOf, sendEvents, sendJson } from "./scripted-server.ts";

type RecordedRequest = { url: string; authorization?: string; body?: ChatBody };

/**
 * A model server under any path prefix. It records every request, probes included, and its replies and errors
 * echo the request's URL, key and fields, as a misconfigured proxy does. It closes when the test ends.
 */
export async function startRecordingServer() {
  const requests: RecordedRequest[] = [];
  const state = { isFailing: false, onChat() {} };
  const server = createServer(async (request, response) => {
    const { url = "", headers } = request;
    const body: ChatBody | undefined = JSON.parse((await text(request)) || "null") ?? undefined;
    requests.push({ url, authorization: headers.authorization, body });
    if (url.endsWith("/v1/models")) return sendJson(response, 200, { data: [{ id: "a" }, { id: "b" }] });
    if (!body || !url.endsWith("/chat/completions"))
      return sendJson(response, 404, { error: "no such route" });
    const { messages, tools, ...fields } = body;
    if (messages[0]?.content === "Say OK.") return sendEvents(response, chunksOf("OK", body));
    state.onChat();
    const echo = `${url} ${headers.authorization}`;
    if (state.isFailing) return sendJson(response, 400, { error: `${echo} ${JSON.stringify(fields.auth)}` });
    sendEvents(response, chunksOf(`${echo} ${JSON.stringify(fields)}`, body));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    server.close();
    server.closeAllConnections();
  });
  const { port } = server.address() as AddressInfo;
  return Object.assign(state, { port, origin: `http://127.0.0.1:${port}`, requests });
}
