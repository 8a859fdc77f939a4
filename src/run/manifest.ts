import { fingerprint } from "../base/hash.ts";
import type { Deployment } from "../model/deployment.ts";
import { listLoadedModels } from "../model/residency.ts";
import { listFormatPrompts } from "../model/tool-formats/prompts.ts";
import { createRunFolder } from "./folders.ts";
import type { Context, Instrument, Item } from "./instrument.ts";
import type { OpenedModel } from "./model-provider.ts";
import { benchVersion } from "./provenance.ts";
import { FORMAT_VERSION, type Header } from "./records.ts";
import { continueRun } from "./resume.ts";
import { isEndpointExplicit } from "./settings.ts";
import { StoredRun } from "./store.ts";

function getDefaultLabel({ model, identity: { quantisation } }: Deployment): string {
  const name = model.endsWith(".gguf")
    ? (model.split(/[\\/]/).at(-1)?.slice(0, -".gguf".length) ?? model)
    : model;
  return quantisation && !name.toLowerCase().includes(quantisation.toLowerCase())
    ? `${name} ${quantisation}`
    : name;
}

export async function getModelMemory({ subject: { connection } }: OpenedModel): Promise<Header["memory"]> {
  const own = connection && (await listLoadedModels(connection))?.find(({ isOwn }) => isOwn);
  const { bytes, vramBytes } = own ?? {};
  return bytes && vramBytes !== undefined ? { bytes, vramBytes } : undefined;
}

export const toManifestItems = (items: Item[]): Header["items"] =>
  items.map(({ id, askedHash, hash, groups }) => ({ id, askedHash, hash, groups }));

/** The manifest (run.json) of a run that would start now. */
export async function createManifest(
  instrument: Instrument,
  items: Item[],
  context: Context,
  opened: OpenedModel,
): Promise<Header> {
  const { deployment, endpoint, endpoints, hardware } = opened;
  const [bench, provision] = await Promise.all([benchVersion(), instrument.provision?.(items, context)]);
  return {
    format: FORMAT_VERSION,
    instrument: instrument.name,
    startedAt: new Date().toISOString(),
    label: context.settings.label ?? getDefaultLabel(deployment),
    bench,
    settings: {
      ...context.settings,
      endpoint,
      endpoints,
      isEndpointProbed: endpoint && !isEndpointExplicit(context.settings) ? true : undefined,
      model: deployment.model,
      sandbox: provision?.sandbox?.name,
    },
    options: context.options as Header["options"],
    promptsHash: fingerprint([
      instrument.prompts(context),
      ...listFormatPrompts(context.settings.toolFormat),
    ]),
    instrumentPromptsHash: fingerprint([instrument.prompts(context)]),
    agent: instrument.agent,
    deployment,
    hardware,
    memory: await getModelMemory(opened),
    toolchains: {},
    ...provision,
    items: toManifestItems(items),
  };
}

/** Creates a run in `out`, or resumes the one in `directory` if `header` matches it. The caller closes it. */
export function openWritableRun(header: Header, out: string, directory?: string): StoredRun {
  const run = new StoredRun(directory ?? createRunFolder(out, header), "write");
  try {
    if (directory) continueRun(run, header);
    return run;
  } catch (error) {
    run.close();
    throw error;
  }
}
