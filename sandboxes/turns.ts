import pLimit from "p-limit";
import type { SandboxPool } from "./pool.ts";

/**
 * The same pool, with at most `count` of these sandboxes in use. Another starts at once, and is handed
 * over when one of those stops. Whoever holds one must stop it before asking for the next.
 */
export function takingTurns(pool: SandboxPool, count: number): SandboxPool {
  const inTurn = pLimit(count);
  return {
    ...pool,
    async start(recipe, files, options) {
      const sandbox = await pool.start(recipe, files, options);
      const endTurn = await new Promise<() => void>((begin) => inTurn(() => new Promise<void>(begin)));
      return {
        ...sandbox,
        stop() {
          endTurn();
          return sandbox.stop();
        },
      };
    },
  };
}
