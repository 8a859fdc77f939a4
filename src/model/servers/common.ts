import { z } from "zod";
import type { Probe, ResidentModel, ServerDescription, ServerHandle } from "./adapter.ts";

/** Treats a field of an unexpected type as absent. */
export const makeLenient = <T>(schema: z.ZodType<T>) => schema.optional().catch(undefined);
export const lenientString = makeLenient(z.string());
export const lenientNumber = makeLenient(z.number());
export const versionSchema = z.object({ version: z.string() });

/** The `describe` of a server whose detection route reports only its version. */
export async function describeVersion({ body, models }: Probe): Promise<ServerDescription> {
  return { version: versionSchema.safeParse(body).data?.version, models };
}

/** The `listLoaded` of a server whose model list marks the unloaded models. */
export async function listLoadedByStatus({ listModels }: ServerHandle): Promise<ResidentModel[] | undefined> {
  return (await listModels())?.filter(({ isLoaded }) => isLoaded !== false).map(({ id }) => ({ name: id }));
}
