import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { scratchFolder } from "./bench.ts";

/** What `sweep --json` prints. */
export type SweepResult = {
  sweep: string;
  shortlist: { role: string; leaders: string[] }[];
  runs: {
    run: string;
    instrument: string;
    label: string;
    place: string;
    score: number | null;
    n: number;
    notRun: number;
    partial: string | null;
    spill: number | null;
  }[];
  leftOut: { contender: string; reason: string }[];
  problems: { contender: string; instrument: string; reason: string }[];
};

/** An environment in which a sweep asks a stand-in, and not this machine, to stay awake. It writes `awake.log`. */
export function sleeplessEnvironment() {
  const folder = scratchFolder();
  const log = join(folder, "awake.log");
  const script = `#!/bin/sh\necho held >> '${log}'\ncat\necho released >> '${log}'\n`;
  for (const name of ["systemd-inhibit", "caffeinate"])
    writeFileSync(join(folder, name), script, { mode: 0o755 });
  return { env: { PATH: `${folder}:${process.env.PATH}` }, log };
}
