import type { IncomingMessage, ServerResponse } from "node:http";
import { json } from "node:stream/consumers";
import {
  type ChatBody,
  chunksOf,
  type Script,
  sendEvents,
  sendJson,
  startScriptedServer,
} from "./scripted-server.ts";

export type SwappedModel = {
  script: Script;
  window?: number;
  /** Whether an alias of it can have another window. */
  takesAliases?: boolean;
  /** On disk, in memory, and the part of that in VRAM. */
  sizes?: [file: number, loaded: number, vram: number];
  failsToLoad?: boolean;
  ignoresUnload?: boolean;
  lacksTools?: boolean;
};

/** Scripted models behind Ollama's API. Like a large machine, it unloads nothing unless it is asked to. */
export async function startModelSwapper(models: Record<string, SwappedModel>, alreadyLoaded: string[] = []) {
  const loaded = new Set(alreadyLoaded);
  /** What was in memory after each load. */
  const loads: string[] = [];
  /** The chat requests so far, the warm-ups aside. */
  const asked: { model: string; body: ChatBody; key?: string }[] = [];
  /** The model of each warm-up. */
  const warmUps: string[] = [];
  const sizesOf = (name: string) => models[name]?.sizes ?? [1000, 2000, 2000];
  const withBody =
    (respond: (body: ChatBody, response: ServerResponse, request: IncomingMessage) => unknown) =>
    async (request: IncomingMessage, response: ServerResponse) =>
      respond((await json(request)) as ChatBody, response, request);

  function load(name: string) {
    if (!loaded.has(name)) loads.push([...loaded.add(name)].join("+"));
  }
  const routes = {
    "/v1/models": (_: unknown, response: ServerResponse) =>
      sendJson(response, 200, { data: Object.keys(models).map((id) => ({ id })) }),
    "/api/create": withBody(({ model, from, parameters }, response) => {
      const original = models[from as string];
      if (original?.takesAliases)
        models[model] = { ...original, window: (parameters as { num_ctx: number }).num_ctx };
      sendJson(response, original?.takesAliases ? 200 : 400, {});
    }),
    "/api/delete": withBody(({ model }, response) =>
      sendJson(response, 200, { deleted: delete models[model] }),
    ),
    "/api/version": { version: "0.24.0" },
    "/api/tags": (_: unknown, response: ServerResponse) =>
      sendJson(response, 200, {
        models: Object.keys(models).map((name) => ({ name, digest: name, size: sizesOf(name)[0] })),
      }),
    "/api/ps": (_: unknown, response: ServerResponse) =>
      sendJson(response, 200, {
        models: [...loaded].map((name) => {
          const [, size, size_vram] = sizesOf(name);
          return { name, digest: name, size, size_vram, context_length: models[name]?.window ?? 32_768 };
        }),
      }),
    "/api/show": withBody(({ model }, response) =>
      sendJson(response, 200, { capabilities: models[model]?.lacksTools ? [] : ["tools"] }),
    ),
    "/api/generate": withBody(({ model, keep_alive }, response) => {
      if (keep_alive !== 0) load(model);
      else if (!models[model]?.ignoresUnload) loaded.delete(model);
      sendJson(response, 200, {});
    }),
    "/v1/chat/completions": withBody(async (body, response, { headers }) => {
      const model = models[body.model];
      if (!model || model.failsToLoad)
        return sendJson(response, 500, { error: { message: "unable to load model" } });
      load(body.model);
      const isWarmUp = body.messages[0]?.content === "Say OK.";
      if (isWarmUp) warmUps.push(body.model);
      else asked.push({ model: body.model, body, key: headers.authorization });
      const step = isWarmUp ? "OK" : await model.script(body, response);
      if (step !== undefined) sendEvents(response, chunksOf(step, body));
    }),
  };
  const { endpoint, close } = await startScriptedServer(() => "", { routes });
  return { endpoint, close, loaded, loads, asked, warmUps };
}
