import { z } from "zod";
import { readUserYaml } from "../base/user-files.ts";

const share = z
  .number({ error: "must be a number from 0 to 1, such as 0.05 for five points" })
  .min(0, { error: "must not be below 0" })
  .max(1, { error: "must be from 0 to 1: write five points as 0.05" });
const factor = z
  .number({ error: "must be a number, such as 1.5 for one and a half times" })
  .min(1, { error: "must be at least 1: write 20% as 1.2" });

/** What a challenger must show to take the incumbent's place. */
export const barSchema = z
  .strictObject({
    min_gain: share.optional(),
    max_loss: share.optional(),
    min_speedup: factor.optional(),
    max_group_loss: share.optional(),
    max_slowdown: factor.optional(),
  })
  .refine(
    ({ min_gain, max_loss, min_speedup }) =>
      min_gain === undefined
        ? max_loss !== undefined && min_speedup !== undefined
        : max_loss === undefined && min_speedup === undefined,
    { error: "give either min_gain, or max_loss together with min_speedup" },
  );
export type Bar = z.infer<typeof barSchema>;

export function readBar(file: string): Bar {
  return readUserYaml(file, barSchema);
}
