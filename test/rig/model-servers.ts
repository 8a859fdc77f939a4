import { installModelServers } from "./model-install.ts";
import {
  GO_TEMPLATE,
  JINJA_TEMPLATE,
  THINKING_GO_TEMPLATE,
  THINKING_JINJA_TEMPLATE,
} from "./model-templates.ts";
import { startEmptyOllama } from "./ollama-process.ts";
import { startServerProcess } from "./server-process.ts";

export { installModelServers };

const MODEL = "smollm2:135m";

/** One core is enough for this model, and leaves the rest to the tests that run beside it. */
const THREADS = 1;

export type ModelServer = {
  /** The OpenAI-compatible base URL, ending in `/v1`. */
  endpoint: string;
  model: string;
  stop(): Promise<void>;
};

type Options = {
  /** The window in tokens. The model was trained on 8192, and neither server gives it more. */
  context: number;
  /** A model that reasons, in place of one that calls tools. */
  thinks?: boolean;
};

export async function startLlamaServer(
  options: Options & { apiKey?: string; template?: string },
): Promise<ModelServer> {
  const { llamaServer, weights } = await installModelServers();
  const { template = options.thinks ? THINKING_JINJA_TEMPLATE : JINJA_TEMPLATE } = options;
  const { origin, stop } = await startServerProcess(llamaServer, "/health", (port) => ({
    args: [
      ...["--host", "127.0.0.1", "--port", String(port), "--offline"],
      ...["--model", weights, "--alias", MODEL, "--jinja", "--chat-template", template],
      ...["--ctx-size", String(options.context), "--parallel", "1", "--threads", String(THREADS)],
      ...(options.apiKey ? ["--api-key", options.apiKey] : []),
    ],
  }));
  return { endpoint: `${origin}/v1`, model: MODEL, stop };
}

/** As on any Ollama, the model is not loaded until the first request. */
export async function startOllama({ context, thinks }: Options): Promise<ModelServer> {
  const { ollama, weights } = await installModelServers();
  const { origin, create, stop } = await startEmptyOllama(ollama, { OLLAMA_CONTEXT_LENGTH: String(context) });
  const modelfile = [
    `FROM "${weights}"`,
    `TEMPLATE """${thinks ? THINKING_GO_TEMPLATE : GO_TEMPLATE}"""`,
    `PARAMETER num_thread ${THREADS}`,
    // Ollama's default of 1.1 steers this model away from the examples that teach it to call tools.
    "PARAMETER repeat_penalty 1",
  ];
  try {
    await create(MODEL, modelfile.join("\n"));
  } catch (error) {
    await stop();
    throw error;
  }
  return { endpoint: `${origin}/v1`, model: MODEL, stop };
}
