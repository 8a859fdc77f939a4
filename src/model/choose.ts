import { UsageError } from "../base/errors.ts";
import { didYouMean } from "../base/suggest.ts";
import { listSome } from "../base/text.ts";
import { Endpoint } from "./endpoint.ts";
import { isContextAlias } from "./load.ts";
import type { ServerInfo } from "./probe.ts";
import type { ServedModel } from "./servers/adapter.ts";

export const LOCAL_PORTS = [1234, 11434, 8080, 9931, 8000];

/** The endpoints in LOCAL_PORTS that serve a model API. No API key is sent, since any program may be listening. */
export async function findLocalEndpoints(): Promise<string[]> {
  const found = LOCAL_PORTS.map(async (port) => {
    const baseUrl = `http://127.0.0.1:${port}/v1`;
    const response = await new Endpoint(baseUrl).request("models", { seconds: 1 }).catch(() => undefined);
    if (!response?.body || typeof response.body !== "object") return [];
    const isProtectedOrLoading = [401, 503].includes(response.status) && "error" in response.body;
    return isProtectedOrLoading || (response.status === 200 && "data" in response.body) ? [baseUrl] : [];
  });
  return (await Promise.all(found)).flat();
}

/** No served model was selected. `problem` omits the advice, for a caller that has no --model flag. */
export class ModelChoiceError extends UsageError {
  constructor(
    readonly problem: string,
    /** The chat models, formatted as a list. */
    readonly choices: string,
  ) {
    super(`${problem} Choose one with --model: ${choices}`);
  }
}

/** `name` must be in the model list, since some servers accept any name and use the loaded model. */
export function chooseModel(server: ServerInfo, baseUrl: string, name: string | undefined): ServedModel {
  const models = server.models?.filter(({ id }) => !isContextAlias(id));
  if (!models) {
    if (name) return { id: name, identity: {}, isChat: true };
    throw new UsageError(`${baseUrl}/models lists no models. Check --endpoint, or name one with --model.`);
  }
  const chatModels = models.filter(({ isChat }) => isChat);
  const chatModelIds = chatModels.map(({ id }) => id);
  const createError = (problem: string) =>
    chatModels.length > 0
      ? new ModelChoiceError(problem, listSome(chatModelIds, 30))
      : new UsageError(`${problem} It has no chat model: load or pull one.`);
  if (!name) {
    const candidates = chatModels.length === 1 ? chatModels : chatModels.filter(({ isLoaded }) => isLoaded);
    if (candidates.length === 1 && candidates[0]) return candidates[0];
    throw createError(`No model was named for ${baseUrl}.`);
  }
  const listNames = ({ id, aliases = [], identity: { file } }: ServedModel) =>
    [id, id.replace(/:latest$/, ""), ...aliases, file, file?.replace(/\.gguf$/, "")].map((n) =>
      n?.toLowerCase(),
    );
  const looseMatches = models.filter((model) => listNames(model).includes(name.toLowerCase()));
  const model =
    models.find(({ id }) => id === name) ?? (looseMatches.length === 1 ? looseMatches[0] : undefined);
  if (!model) {
    throw createError(`${baseUrl} does not serve the model "${name}".${didYouMean(name, chatModelIds)}`);
  }
  return model;
}
