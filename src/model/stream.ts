import { createParser } from "eventsource-parser";
import type { ReplyAssembler } from "./assemble.ts";
import { parseFailure, RequestFailure } from "./failures.ts";
import { parseShallowJson } from "./wire.ts";

const MAX_BODY_BYTES = 256 * 2 ** 20;

/**
 * Feeds a response body to the assembler. The SDK's reader silently ignores an `error:` line and a plain JSON
 * body, both of which servers send.
 */
export async function readReply(
  body: AsyncIterable<Uint8Array>,
  reply: ReplyAssembler,
  getElapsedMs: () => number,
): Promise<void> {
  let arrivalMs = 0;
  let receivedBytes = 0;
  let plainBody: string | undefined = "";
  const events = createParser({
    onEvent({ data, event }) {
      plainBody = undefined;
      if (event === "error") throw parseFailure(200, parseShallowJson(data) ?? data);
      if (data.trim() !== "[DONE]" && data.trim() !== "") reply.add(parseShallowJson(data), arrivalMs);
    },
    onError({ field, value = "" }) {
      if (field === "error") throw parseFailure(200, parseShallowJson(value) ?? value);
    },
  });
  const decoder = new TextDecoder();
  for await (const bytes of body) {
    arrivalMs = getElapsedMs();
    receivedBytes += bytes.length;
    if (receivedBytes > MAX_BODY_BYTES)
      throw new RequestFailure("refused", "the reply is larger than 256 MB");
    const text = decoder.decode(bytes, { stream: true });
    if (plainBody !== undefined) plainBody += text;
    events.feed(text);
    // Leaving the loop closes the connection, which is what stops the server generating.
    if (reply.isLooping()) throw new RequestFailure("runaway", "the reply is looping");
  }
  events.feed("\n\n");
  if (plainBody?.trimStart().startsWith("{")) reply.add(parseShallowJson(plainBody), arrivalMs);
}
