import type { Argv, Options } from "yargs";
import { kebabCase } from "../base/text.ts";
import type { Instrument } from "../run/instrument.ts";
import type { Arguments } from "./flags.ts";
import { FLAGS, type FlagName, readFlag, readFlags } from "./flags.ts";
import type { Command } from "./session.ts";

/** Wraps `command` as a yargs handler that records its exit code. */
export type Handle = (command: Command) => (argv: Arguments) => Promise<void>;

/** Declares a command. Its handler imports the operation dynamically, so that --help does not load it. */
export type AddCommand = (cli: Argv, handle: Handle) => void;

export const JSON_OPTION = {
  json: { type: "boolean", describe: "Print JSON on stdout, and nothing else" },
} as const;

/** A flag of one command alone, which takes a value. */
export function createValueOption(describe: string | undefined): Options {
  return { type: "string", requiresArg: true, describe };
}

export function createOptions(...names: FlagName[]): Record<string, Options> {
  const entries = names.map((name) => {
    const { describe, variable, isSwitch } = FLAGS[name];
    const text = variable ? `${describe} (${variable})` : describe;
    return [kebabCase(name), isSwitch ? { type: "boolean", describe: text } : createValueOption(text)];
  });
  return Object.fromEntries(entries);
}

export function createInstrumentOptions({ options }: Instrument): Record<string, Options> {
  return Object.fromEntries(
    Object.entries(options.shape).map(([name, { description }]) => [
      kebabCase(name),
      createValueOption(description),
    ]),
  );
}

export const readInstrumentFlags = (argv: Arguments, { options }: Instrument) =>
  readFlags(argv, ...Object.keys(options.shape));

/** `--resume` without a value means the latest. */
export function readResumeFlag(argv: Arguments): string | boolean {
  const flag = readFlag(argv, "resume");
  return flag !== undefined && (flag.value || true);
}
