import { setTimeout as sleep } from "node:timers/promises";
import { SandboxError } from "../../sandboxes/sandbox.ts";
import { clip, oneLine } from "../base/text.ts";
import type { Context, Item } from "./instrument.ts";

/** The pause before each further try. The second outlasts a quick restart of the engine. */
const PAUSES_MS = [500, 5000];
export const SANDBOX_TRIES = PAUSES_MS.length + 1;

/** Starts `work` over when its sandbox is lost through no doing of the model. The last loss is thrown. */
export async function despiteLostSandbox<T>(
  { id }: Item,
  { signal, log }: Context,
  work: (isRetry: boolean) => Promise<T>,
): Promise<T> {
  for (let losses = 0; ; losses++) {
    try {
      return await work(losses > 0);
    } catch (error) {
      const pause = PAUSES_MS[losses];
      if (!(error instanceof SandboxError) || pause === undefined || signal.aborted) throw error;
      log(oneLine(`${id}: trying again in a fresh sandbox. ${clip(error.message, 200)}`));
      await sleep(pause, undefined, { signal });
    }
  }
}
