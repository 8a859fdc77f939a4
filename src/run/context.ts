import { addAbortListener, setMaxListeners } from "node:events";
import { resolve } from "node:path";
import { createPool } from "../../sandboxes/pool.ts";
import type { ConnectOptions } from "../model/connect.ts";
import { createLogger, type RunEvent } from "./events.ts";
import type { Context } from "./instrument.ts";
import { DEFAULT_OUTPUT_DIRECTORY, type Settings } from "./settings.ts";

/** What every operation takes from its caller. */
export type CallOptions = Partial<Settings> & {
  /** The directory in which runs are stored. */
  out?: string;
  signal?: AbortSignal;
  onEvent?(event: RunEvent): void;
  /** Returns the API key in the variable `name`, such as API_KEY. */
  getSecret?(name: string): string | undefined;
  /** Asks the user `question` and returns the answer. Without it, an ambiguous choice is a UsageError. */
  askUser?(question: string): Promise<string>;
  /** How the user invokes bench, for the commands that messages suggest. */
  programName?: string;
};

export type RunContext = Context &
  Pick<CallOptions, "onEvent" | "askUser"> &
  Pick<ConnectOptions, "apiKeySource">;

/**
 * Runs `work` with a sandbox pool, and releases the pool and all deferred resources however it ends.
 * `itemPaths` are hidden from the sandboxes. If `work` throws after an abort, the abort reason is thrown.
 */
export async function withContext<T>(
  call: CallOptions,
  {
    settings,
    options = {},
    itemPaths = settings.from ? [settings.from] : [],
  }: { settings: Settings; options?: unknown; itemPaths?: string[] },
  work: (context: RunContext) => Promise<T>,
): Promise<T> {
  const { out = DEFAULT_OUTPUT_DIRECTORY, getSecret: secret = () => undefined, onEvent, askUser } = call;
  call.signal?.throwIfAborted();
  onEvent?.({ type: "opened" });
  const log = createLogger(call);
  const concealed = [...itemPaths, resolve(out), resolve(".")];
  const sandboxes = createPool({ backend: settings.sandbox, registry: settings.registry, concealed, log });
  const cleanups = [() => sandboxes.close()];
  const defer = (cleanup: () => Promise<void>) => void cleanups.push(cleanup);
  // A signal of our own, so that the listener limit of the caller's is not changed.
  const abortController = new AbortController();
  const { signal } = abortController;
  setMaxListeners(0, signal);
  using _abortListener =
    call.signal &&
    addAbortListener(call.signal, () => {
      abortController.abort(call.signal?.reason);
      void sandboxes.close();
    });

  try {
    return await work({ settings, options, sandboxes, signal, out, log, secret, defer, onEvent, askUser });
  } catch (error) {
    signal.throwIfAborted();
    throw error;
  } finally {
    await Promise.allSettled(cleanups.map((cleanup) => cleanup()));
  }
}
