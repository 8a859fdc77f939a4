import { z } from "zod";
import type { ServerAdapter } from "./adapter.ts";
import { describeVersion } from "./common.ts";

const runningSchema = z.object({ running: z.array(z.object({ model: z.string() })) });

export const llamaSwap: ServerAdapter = {
  detect: { owner: "llama-swap", route: "/api/version" },
  describe: describeVersion,
  listLoaded: async ({ api }) =>
    (await api.read("/running", runningSchema, { seconds: 5 }))?.running.map(({ model }) => ({
      name: model,
    })),
  getLoader: async ({ api, requestName, timeout: { seconds } }) => ({
    unload: () => api.request(`/api/models/unload/${encodeURI(requestName)}`, { method: "POST", seconds }),
  }),
  advice: {
    context: (tokens) => `Give the model \`-c ${tokens}\` in llama-swap's configuration.`,
    sampling: "Check that no stripParams or setParams rule replaces the temperature.",
  },
};
