import { z } from "zod";

/** The server's metadata for the weights. It is equal in any two runs of one model. */
export const identitySchema = z.object({
  digest: z.string().optional(),
  file: z.string().optional(),
  quantisation: z.string().optional(),
  parameters: z.union([z.string(), z.number()]).optional(),
  bytes: z.number().optional(),
});
export type ModelIdentity = z.infer<typeof identitySchema>;

const QUANTISATION = /(?<![a-z0-9])((?:UD-)?I?Q\d(?:_[A-Z0-9]+)+|BF16|F16|F32|MXFP4)(?![a-z0-9])/i;

export function parseModelPath(path: string | undefined): ModelIdentity {
  const file = path?.split(/[\\/]/).at(-1);
  return { file, quantisation: QUANTISATION.exec(file ?? "")?.[1]?.toUpperCase() };
}
