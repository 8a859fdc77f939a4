import { z } from "zod";
import { identitySchema } from "./identity.ts";
import { SERVER_KINDS } from "./servers/registry.ts";

/** The server and model metadata that a run stores. */
export const deploymentSchema = z.object({
  server: z.enum([...SERVER_KINDS, "control"]),
  version: z.string().optional(),
  model: z.string(),
  identity: identitySchema,
  window: z.number().optional(),
  /** The fields sent with each request, other than `messages`, `tools` and `seed`. */
  request: z.record(z.string(), z.unknown()),
  /** The prefix of each reply, if no other switch disables reasoning. */
  prefill: z.string().optional(),
});
export type Deployment = z.infer<typeof deploymentSchema>;

export function isIdentified({ identity }: Deployment): boolean {
  return Object.values(identity).some((fact) => fact !== undefined);
}
