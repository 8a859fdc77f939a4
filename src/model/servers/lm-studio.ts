import { z } from "zod";
import type { ServedModel, ServerAdapter } from "./adapter.ts";
import { lenientNumber, lenientString, listLoadedByStatus, makeLenient } from "./common.ts";

const modelSchema = z.object({
  key: z.string(),
  type: lenientString,
  size_bytes: lenientNumber,
  params_string: lenientString,
  quantization: makeLenient(z.object({ name: lenientString })),
  loaded_instances: z.array(
    z.object({ id: lenientString, config: makeLenient(z.object({ context_length: lenientNumber })) }),
  ),
});
const listSchema = z.object({ models: z.array(modelSchema).min(1) });

function toServedModel(model: z.infer<typeof modelSchema>): ServedModel {
  const { key, type, quantization, size_bytes, params_string, loaded_instances } = model;
  return {
    id: key,
    aliases: loaded_instances.flatMap(({ id }) => id ?? []),
    identity: { quantisation: quantization?.name, bytes: size_bytes, parameters: params_string },
    isChat: !type?.startsWith("embedding"),
    isLoaded: loaded_instances.length > 0,
    window: loaded_instances[0]?.config?.context_length,
  };
}

export const lmStudio: ServerAdapter = {
  detect: { route: "/api/v1/models" },
  async describe({ body }) {
    const list = listSchema.safeParse(body).data;
    return list && { models: list.models.map(toServedModel) };
  },
  async loadWithContext(api, { id, isLoaded }, { tokens, seconds }) {
    if (isLoaded) return undefined;
    const body = { model: id, context_length: tokens };
    return (await api.request("/api/v1/models/load", { body, seconds })).status === 200 ? id : undefined;
  },
  listLoaded: listLoadedByStatus,
  // No `reload`: it would lose the user's load settings, such as the GPU offload.
  getLoader: async ({ api, model, listModels, timeout: { seconds } }) => ({
    async unload() {
      for (const instanceId of (await listModels())?.find(({ id }) => id === model)?.aliases ?? [])
        await api.request("/api/v1/models/unload", { body: { instance_id: instanceId }, seconds });
    },
  }),
  prefersReasoningEffort: true,
  knownErrors: { overflow: /keep the first \d+ tokens/i },
  advice: {
    context: (tokens) => `Reload the model in LM Studio with a Context Length of ${tokens}.`,
    tools: "Use a model that LM Studio marks as trained for tool use.",
  },
};
