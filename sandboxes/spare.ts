import type { Sandbox } from "./sandbox.ts";

/**
 * A sandbox that was prepared ahead holds room that the work in hand may need, and that work comes first.
 * So until its first command it is a spare: it can be given up, and is then started again when it is used.
 */
export function createSpares() {
  const spares = new Set<() => void>();
  return {
    /** The newest is the last that will be needed. */
    giveUpOne: () => [...spares].at(-1)?.(),

    async hold(start: () => Promise<Sandbox>): Promise<Sandbox> {
      let held: Promise<Sandbox> | undefined = start();
      const first = await held;
      function giveUp() {
        spares.delete(giveUp);
        held = undefined;
        void first.stop();
      }
      function use() {
        spares.delete(giveUp);
        held ??= start();
        return held;
      }
      async function stop() {
        held ??= Promise.resolve(first);
        await (await use().catch(() => first)).stop();
      }
      spares.add(giveUp);
      return {
        exec: async (script, options) => (await use()).exec(script, options),
        killAll: async () => (await use()).killAll(),
        stop,
        [Symbol.asyncDispose]: stop,
      };
    },
  };
}
