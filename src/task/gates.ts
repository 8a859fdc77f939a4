import { z } from "zod";
import { ResourceLimitError } from "../../sandboxes/sandbox.ts";
import { ItemError, messageOf } from "../base/errors.ts";
import { importUserModule } from "../base/user-module.ts";
import type { Check } from "../run/records.ts";
import type { GateTools } from "./gate-tools.ts";

/** The default export of a task's gates.ts. Gates run in this order, in one fresh sandbox. */
export type Gates = Record<string, (tools: GateTools) => Promise<unknown>>;

/** The work under test fell short. Anything else that a gate throws is a fault of the task. */
export class GateFailure extends Error {
  constructor(
    message: string,
    readonly output?: string,
  ) {
    super(message);
  }
}

export const TEST_GATE: Gates = { test: (tools) => tools.test() };
export const DEFAULT_GATES: Gates = { build: (tools) => tools.build(), ...TEST_GATE };

const gatesSchema = z
  .record(
    z.string(),
    z.custom<Gates[string]>((gate) => typeof gate === "function", "must be a function"),
  )
  .refine((gates) => Object.keys(gates).length > 0, "has no gate. Add one");

export function loadGates(file: string): Promise<Gates> {
  return importUserModule(file, gatesSchema);
}

const MAX_OUTPUT_CHARACTERS = 8000;

function excerpt(output: string): string {
  if (output.length <= MAX_OUTPUT_CHARACTERS) return output;
  const half = MAX_OUTPUT_CHARACTERS / 2;
  return `${output.slice(0, half)}\n[…]\n${output.slice(-half)}`.toWellFormed();
}

/** Exit code 137 proves nothing, so the kernel's own count is read, wherever either kind of cgroup keeps it. */
async function hitMemoryCap({ run }: GateTools): Promise<boolean> {
  const search = run("grep -qs '^oom_kill [1-9]' /sys/fs/cgroup/{memory.events,memory/memory.oom_control}");
  return search.then(
    ({ exitCode }) => exitCode === 0,
    () => false,
  );
}

export async function runGate(name: string, gate: Gates[string], tools: GateTools): Promise<Check> {
  try {
    // A gate that returns its verdict must not pass for having thrown nothing.
    if ((await gate(tools)) === false) throw new GateFailure("the gate returned false");
    return { name, passed: true };
  } catch (error) {
    if (error instanceof GateFailure) {
      const note = (await hitMemoryCap(tools)) ? " (a process was killed at the memory cap)" : "";
      return {
        name,
        passed: false,
        detail: error.message + note,
        output: error.output && excerpt(error.output),
      };
    }
    if (error instanceof ItemError || error instanceof ResourceLimitError) throw error;
    throw new ItemError("gate", `The task's ${name} gate threw: ${messageOf(error)}`, { cause: error });
  }
}
