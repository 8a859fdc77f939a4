import { setImmediate as yieldToEventLoop } from "node:timers/promises";
import { afterAll, expect, onTestFinished, test, vi } from "vitest";
import { delta, sendEvents, startScriptedServer } from "../../test/rig/scripted-server.ts";
import { ChatClient } from "./client.ts";
import { Endpoint } from "./endpoint.ts";

const SILENCE_SECONDS = 600;

// undici drives all its timeouts from one shared timer, so the clock is fake from before the first request.
vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
afterAll(() => vi.useRealTimers());

test.for(["before the headers", "after the headers"])(
  "ten minutes of silence %s cause no timeout",
  async (phase) => {
    const server = await startScriptedServer(async (_, response) => {
      if (phase === "after the headers") sendEvents(response, [delta({ role: "assistant" })], { end: false });
      for (let second = 0; second < SILENCE_SECONDS; second++) {
        // The sockets are real, so the client needs turns of the event loop to read the headers.
        await yieldToEventLoop();
        vi.advanceTimersByTime(1000);
      }
      return "Ready";
    });
    onTestFinished(server.close);
    const options = { server: "unknown", fields: {}, timeoutSeconds: 900, window: { needed: 1024 } };
    const client = new ChatClient({ endpoint: new Endpoint(server.endpoint), ...options });

    const reply = await client.chat({ messages: [{ role: "user", content: "Hi" }] });
    expect([reply.content, server.requests.length]).toEqual(["Ready", 1]);
  },
);
