import { z } from "zod";
import { waitUntil } from "../../base/wait.ts";
import type { ServedModel, ServerAdapter } from "./adapter.ts";
import { lenientNumber, lenientString, makeLenient, versionSchema } from "./common.ts";

const listSchema = z.object({
  models: z.array(
    z.object({
      name: z.string(),
      digest: lenientString,
      size: lenientNumber,
      size_vram: lenientNumber,
      context_length: lenientNumber,
      details: makeLenient(
        z.object({ quantization_level: lenientString, parameter_size: lenientString, family: lenientString }),
      ),
    }),
  ),
});
const showSchema = z.object({ capabilities: z.array(z.string()) });
const durationSchema = z.number().transform((nanoseconds) => nanoseconds / 1e6);
const generateSchema = z.object({ load_duration: durationSchema.refine((ms) => ms > 0) });
const chatSchema = z.object({
  prompt_eval_count: z.number(),
  prompt_eval_duration: durationSchema,
  eval_count: z.number(),
  eval_duration: durationSchema,
  total_duration: durationSchema.optional(),
});

export const ollama: ServerAdapter = {
  detect: { route: "/api/tags" },
  async describe({ body, models, read }) {
    const tags = listSchema.safeParse(body).data;
    const [info, running] = await Promise.all([
      read("/api/version", versionSchema),
      read("/api/ps", listSchema),
    ]);
    if (!info || !(tags || running)) return undefined;
    const described = models?.map(({ id, isChat }): ServedModel => {
      const [tag, loaded] = [tags, running].map((list) => list?.models.find(({ name }) => name === id));
      const { quantization_level: quantisation, parameter_size: parameters, family } = tag?.details ?? {};
      return {
        id,
        identity: { digest: tag?.digest, bytes: tag?.size, quantisation, parameters },
        isChat: isChat && !family?.includes("bert"),
        isLoaded: loaded !== undefined,
        window: loaded?.context_length,
      };
    });
    return { version: info.version, models: described };
  },
  supportsTools: async (api, model) =>
    (await api.read("/api/show", showSchema, { body: { model } }))?.capabilities.includes("tools"),
  // The OpenAI API has no field for the context size. An alias has one, and shares the model's files.
  async loadWithContext(api, { id }, { tokens, seconds, createAlias }) {
    const body = { model: createAlias(), from: id, parameters: { num_ctx: tokens }, stream: false };
    return (await api.request("/api/create", { body, seconds })).status === 200 ? body.model : undefined;
  },
  async deleteAlias(api, model) {
    // Unload first, since a deleted model stays in memory.
    await api.request("/api/generate", { body: { model, keep_alive: 0 }, seconds: 5 }).catch(() => {});
    await api.request("/api/delete", { method: "DELETE", body: { model }, seconds: 5 }).catch(() => {});
    // Ollama responds before it frees the memory, which the next model may need.
    const isUnloaded = async () =>
      !JSON.stringify((await api.read("/api/ps", z.unknown())) ?? "").includes(`"${model}"`);
    await waitUntil(isUnloaded, { seconds: 10 });
  },
  async listLoaded({ api }) {
    const running = await api.read("/api/ps", listSchema, { seconds: 5 });
    return running?.models.map(({ name, digest, size, size_vram }) => ({
      name,
      digest,
      bytes: size,
      vramBytes: size_vram,
    }));
  },
  getLoader: async ({ post }) => ({
    unload: () => post("/api/generate", { keep_alive: 0 }),
    async reload() {
      // An empty request also loads the model, but its response has no timings.
      const body = await post("/api/generate", {
        prompt: "Say OK.",
        stream: false,
        options: { num_predict: 1 },
      });
      return generateSchema.safeParse(body).data?.load_duration;
    },
  }),
  async measureNatively({ post, timeout }, { messages, maxTokens, temperature }) {
    const fields = { messages, stream: false, options: { num_predict: maxTokens, temperature, top_p: 1 } };
    // A proxy may relay only the OpenAI API.
    const body = await post("/api/chat", fields).catch(() => timeout.signal?.throwIfAborted());
    const reply = chatSchema.safeParse(body).data;
    if (!reply?.prompt_eval_duration || !reply.eval_duration) return undefined;
    return {
      promptTokens: reply.prompt_eval_count,
      prefillMs: reply.prompt_eval_duration,
      completionTokens: reply.eval_count,
      generationMs: reply.eval_duration,
      isServerTimed: true,
      totalMs: reply.total_duration ?? reply.prompt_eval_duration + reply.eval_duration,
    };
  },
  hasDynamicContext: true,
  prefersReasoningEffort: true,
  supportsResponseFormat: true,
  silentStreamErrors: { repeatLimit: 30 },
  dropsUnparseableCalls: true,
  knownErrors: {
    unparseable: /error parsing tool call|XML syntax error/i,
    runaway: /token repeat limit/i,
    no_tools: /does not support tools/i,
  },
  advice: {
    context: (tokens) =>
      `Restart Ollama with OLLAMA_CONTEXT_LENGTH=${tokens}, or set num_ctx in the Modelfile.`,
    tools: "Use a model whose `ollama show` lists the tools capability.",
    cache: "Keep other clients off Ollama during a run, since they take its one cache slot.",
  },
};
