import { createInterface } from "node:readline/promises";
import type { CallOptions } from "../run/context.ts";
import type { RunEvent } from "../run/events.ts";
import { readConfig } from "./config.ts";
import { EXIT } from "./exit-codes.ts";
import type { Arguments } from "./flags.ts";
import { log, PROGRAM_NAME, print, printJson } from "./output.ts";
import { createProgress } from "./progress.ts";

/** npm forwards Ctrl-C to a child that already got it from the terminal, so a repeat within this time is ignored. */
const DUPLICATE_SIGNAL_MS = 1000;

export type Session = {
  argv: Arguments;
  /** The settings that the user gave, with the callbacks that connect an operation to this process. */
  options: CallOptions & { out: string; getNamedSecret(name: string): string | undefined };
  /** Where to print partial results: stdout, unless that is reserved for JSON. */
  progressStream: NodeJS.WriteStream;
  /** Prints `value` under --json, and otherwise the text that `render` returns. */
  printResult(value: unknown, render: () => string): void;
};

/** Returns the exit code. */
export type Command = (session: Session) => Promise<number>;

/** The first signal aborts `controller`, and a second one exits at once. */
function handleSignals(controller: AbortController): void {
  let interruptedAt = Infinity;
  function onSignal() {
    if (Date.now() - interruptedAt > DUPLICATE_SIGNAL_MS) process.exit(EXIT.interrupted);
    interruptedAt = Math.min(interruptedAt, Date.now());
    controller.abort();
  }
  for (const name of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(name, onSignal);
}

async function askUser(question: string): Promise<string> {
  if (!process.stdin.isTTY || !process.stderr.isTTY) return "";
  using terminal = createInterface({ input: process.stdin, output: process.stderr });
  return await terminal.question(question).catch(() => "");
}

/** Runs `command` with the configuration, signals and terminal of this process. */
export async function runCommand(argv: Arguments, command: Command): Promise<number> {
  const { given, out, json, envFile, secret: getSecret, getNamedSecret } = readConfig(argv);
  const controller = new AbortController();
  const { signal } = controller;
  let progress: ReturnType<typeof createProgress> | undefined;
  function onEvent(event: RunEvent) {
    if (event.type === "opened") {
      if (envFile) log(`Settings from ${envFile.path}: ${envFile.variableNames.join(", ")}`);
      // Not earlier: a command with nothing to release keeps the default handlers, which end it at once.
      handleSignals(controller);
    } else if (event.type === "batchStarted") progress = createProgress(event.total, event.concurrency);
    else if (event.type === "batchEnded") {
      progress?.stop();
      progress = undefined;
    } else if (event.type === "notice") (progress?.log ?? log)(event.text);
    else progress?.onEvent(event);
  }

  try {
    const exitCode = await command({
      argv,
      options: {
        ...given,
        out,
        signal,
        onEvent,
        getSecret,
        getNamedSecret,
        askUser,
        programName: PROGRAM_NAME,
      },
      progressStream: json ? process.stderr : process.stdout,
      printResult: (value, render) => (json ? printJson(value) : print(render())),
    });
    return signal.aborted ? EXIT.interrupted : exitCode;
  } catch (error) {
    if (!signal.aborted) throw error;
    log("Interrupted.");
    return EXIT.interrupted;
  }
}
