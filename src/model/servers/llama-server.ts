import { z } from "zod";
import { ItemError } from "../../base/errors.ts";
import { fingerprint } from "../../base/hash.ts";
import { waitUntil } from "../../base/wait.ts";
import { parseModelPath } from "../identity.ts";
import type { ServedModel, ServerAdapter } from "./adapter.ts";
import { lenientNumber, lenientString, listLoadedByStatus, makeLenient } from "./common.ts";

const propsSchema = z.object({
  build_info: lenientString,
  model_path: lenientString,
  chat_template: lenientString,
  chat_template_caps: makeLenient(z.object({ supports_tools: makeLenient(z.boolean()) })),
  default_generation_settings: z.object({
    n_ctx: lenientNumber,
    params: makeLenient(z.record(z.string(), z.unknown())),
  }),
});
const statusSchema = z.object({ value: z.string(), failed: z.boolean().optional() });
const routerSchema = z.object({ data: z.array(z.object({ id: z.string(), status: statusSchema })) });

function withProps(model: ServedModel, props?: z.infer<typeof propsSchema>): ServedModel {
  if (model.isLoaded === false || !props) return model;
  const { chat_template: template, default_generation_settings: settings } = props;
  // Each request sets its own seed, and speculative decoding affects only speed.
  const sampling = Object.entries(settings.params ?? {}).filter(
    ([name]) => !/^(seed$|speculative)/.test(name),
  );
  return {
    ...model,
    identity: { ...model.identity, ...parseModelPath(props.model_path) },
    window: settings.n_ctx || undefined,
    // If the template has no tool support, the server drops `tools` without an error.
    supportsTools: props.chat_template_caps?.supports_tools,
    defaults: { "chat template": template && fingerprint(template), ...Object.fromEntries(sampling) },
  };
}

/** Started without a model, it is a router: it reports each model's status, and can load and unload it. */
export const llamaServer: ServerAdapter = {
  detect: { route: "/props" },
  async describe({ body, owner, models, read }) {
    const props = propsSchema.safeParse(body).data;
    if (!props && owner !== "llamacpp") return undefined;
    const described = models?.map(async (model) => {
      const route = `/props?model=${encodeURIComponent(model.id)}`;
      return withProps(model, model.isLoaded ? await read(route, propsSchema) : props);
    });
    return { version: props?.build_info, models: described && (await Promise.all(described)) };
  },
  listLoaded: listLoadedByStatus,
  async getLoader({ api, requestName, timeout, post }) {
    const getStatus = async () =>
      (await api.read("models", routerSchema, { seconds: 5 }))?.data.find(({ id }) => id === requestName)
        ?.status;
    async function hasFinishedLoading() {
      const status = await getStatus();
      return status?.value === "loaded" || (status?.value === "unloaded" && status.failed === true);
    }
    if (!(await getStatus())) return undefined;
    return {
      unload: () => post("/models/unload"),
      isUnloaded: async () => (await getStatus())?.value === "unloaded",
      async reload() {
        await post("/models/load");
        if ((await waitUntil(hasFinishedLoading, timeout)) && (await getStatus())?.value === "loaded") return;
        throw new ItemError("endpoint", `${requestName} did not load again. Check the server's log.`);
      },
    };
  },
  supportsResponseFormat: true,
  knownErrors: {
    unparseable: /failed to parse input at pos|invalid diff:|does not match the expected \S+ format/i,
    overflow: /exceed_context_size/i,
    no_tools: /requires --jinja/i,
  },
  advice: {
    context: (tokens) => `Restart llama-server with \`-c ${tokens}\` (times the slots, if you pass -np).`,
    tools: "Start llama-server with --jinja, and a chat template that has tools (--chat-template-file).",
    reasoning: "Start llama-server with --reasoning-format auto.",
    cache: "Start llama-server without --no-cache-prompt, and with --swa-full for a sliding-window model.",
  },
};
