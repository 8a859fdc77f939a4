import { randomUUID } from "node:crypto";
import type { Sandbox } from "../../sandboxes/sandbox.ts";
import { clip, shellQuote } from "../base/text.ts";
import { GateFailure } from "./gates.ts";

const MAX_OUTPUT_MEGABYTES = 32;

export type Variables = Record<string, string | number>;

export type CommandOptions = { input?: string; env?: Variables; seconds?: number };

/** `output` is `stdout` and then `stderr`. */
export type CommandResult = { exitCode: number; stdout: string; stderr: string; output: string };

export function scratchPath(name: string): string {
  return `/tmp/${randomUUID()}-${name}`;
}

/** An array is a program and its arguments, which no shell interprets. */
export function toScript(command: string | string[], env: Variables = {}): string {
  return [
    ...Object.entries(env).map(([name, value]) => `export ${shellQuote(`${name}=${value}`)}`),
    typeof command === "string" ? command : command.map(shellQuote).join(" "),
  ].join("\n");
}

type ExecLimits = {
  /** What the script does, for a failure's message. */
  name: string;
  seconds: number;
  input?: Uint8Array;
  /** For a script that the work under test cannot hang. Otherwise a timeout fails the gate. */
  onTimeout?(): Error;
};

export async function execInTime(
  sandbox: Sandbox,
  script: string,
  { name, seconds, input, onTimeout }: ExecLimits,
) {
  const { exit, output, omitted } = await sandbox.exec(script, {
    input,
    timeoutSeconds: seconds,
    maxOutputBytes: MAX_OUTPUT_MEGABYTES * 2 ** 20,
  });
  if (exit === "timeout")
    throw onTimeout?.() ?? new GateFailure(`${name} was still running after ${seconds} s`, output.toString());
  return { exitCode: exit, output, isWhole: omitted === 0 };
}

/** Runs a script and then reads files, in one round trip. A file that is missing is empty. */
export async function execAndRead(
  sandbox: Sandbox,
  script: string,
  paths: string[],
  options: ExecLimits & { cleanUp?: string },
): Promise<{ exitCode: number; output: Buffer; files: Buffer[] }> {
  const mark = randomUUID();
  const { exitCode, output, isWhole } = await execInTime(
    sandbox,
    `(\n${script}\n)
    status=$?
    for file in ${paths.map(shellQuote).join(" ")}; do printf ${mark}; [[ -f $file ]] && cat -- "$file"; done 2>/dev/null
    ${options.cleanUp ? `rm -rf ${shellQuote(options.cleanUp)}` : ""}
    exit $status`,
    options,
  );
  if (!isWhole) throw new GateFailure(`${options.name} gave more than ${MAX_OUTPUT_MEGABYTES} MB`);
  const parts = output.toString("latin1").split(mark);
  const part = (index: number) => Buffer.from(parts[index] ?? "", "latin1");
  return { exitCode, output: part(0), files: paths.map((_, index) => part(index + 1)) };
}

export async function runProgram(
  sandbox: Sandbox,
  command: string | string[],
  { input, env, seconds }: CommandOptions & { seconds: number },
): Promise<CommandResult> {
  const errors = scratchPath("stderr");
  const { exitCode, output, files } = await execAndRead(
    sandbox,
    `exec 2>${errors}\n${toScript(command, env)}`,
    [errors],
    {
      name: `\`${clip(toScript(command), 60)}\``,
      seconds,
      input: input === undefined ? undefined : Buffer.from(input),
      cleanUp: errors,
    },
  );
  const [stdout, stderr] = [output.toString(), files.join("")];
  return { exitCode, stdout, stderr, output: stdout + stderr };
}
