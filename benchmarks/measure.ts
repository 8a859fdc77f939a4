import { readFileSync } from "node:fs";
import { cpus } from "node:os";
import { join } from "node:path";
import { execa } from "execa";
import { cleanEnvironment, scratchFolder } from "../test/rig/bench.ts";

export type Usage = { seconds: number; cpuSeconds: number; peakMiB: number; stdout: string };

export const describeMachine = () => `${cpus().length} threads of ${cpus()[0]?.model}`;

/** Runs a command under GNU time. CPU counts its children too, and memory is the largest single process's. */
export async function measure([program = "", ...args]: string[], cwd: string, env = {}): Promise<Usage> {
  const file = join(scratchFolder(), "usage");
  const { stdout, durationMs } = await execa("time", ["-o", file, "-f", "%U %S %M", program, ...args], {
    cwd,
    env: { ...cleanEnvironment, ...env },
    stdin: "ignore",
    maxBuffer: 2 ** 29,
  });
  const [user = 0, system = 0, kibibytes = 0] = readFileSync(file, "utf8").split(" ").map(Number);
  return { seconds: durationMs / 1000, cpuSeconds: user + system, peakMiB: kibibytes / 1024, stdout };
}
