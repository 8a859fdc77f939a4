import { z } from "zod";
import type { Sandbox } from "../sandbox.ts";

/** Every runtime is at `<RUNTIMES_HOME>/<language>`, on every back end, with its programs in `bin`. */
export const RUNTIMES_HOME = "/opt/runtimes";

/** The file in a runtime's directory that holds its `InstalledRuntime`. */
export const RECORD_FILE = "runtime.json";

export const LANGUAGE_NAMES = ["go", "node", "python", "rust"] as const;
export type LanguageName = (typeof LANGUAGE_NAMES)[number];

/** Toolchains do not name the C compiler: bubblewrap adds it. */
export type RuntimeName = LanguageName | "c";

/** A semver range for each language. */
export type RuntimeRanges = Partial<Record<LanguageName, string>>;

export const installedRuntimeSchema = z.object({
  language: z.string(),
  version: z.string(),
  /** "host", or the name of a `RuntimeSource`. */
  source: z.string(),
});
export type InstalledRuntime = z.infer<typeof installedRuntimeSchema>;

export type InstallRequest = {
  /** Has the network, and can write to `directory`. */
  sandbox: Sandbox;
  directory: string;
  /** An exact version, or a semver range. */
  range: string;
  signal: AbortSignal;
};

export type RuntimeSource = {
  name: string;
  /** Installed whenever it is in the requested range, so that the same range gives the same version. */
  pinnedVersion: string;
  /** Returns the version that it installed. */
  install(request: InstallRequest): Promise<string>;
};

export function getRuntimeDirectory(name: RuntimeName): string {
  return `${RUNTIMES_HOME}/${name}`;
}

export function formatRecord(runtime: InstalledRuntime): string {
  return `${JSON.stringify(runtime)}\n`;
}

export function listRanges(ranges: RuntimeRanges): [LanguageName, string][] {
  return LANGUAGE_NAMES.flatMap((name) => (ranges[name] ? [[name, ranges[name]]] : []));
}

/** The runtimes that a sandbox has. */
export async function readRuntimes(sandbox: Sandbox): Promise<InstalledRuntime[]> {
  const { output } = await sandbox.exec(`cat ${RUNTIMES_HOME}/*/${RECORD_FILE} 2>/dev/null`);
  const lines = output.toString().split("\n").filter(Boolean);
  return lines.map((line) => installedRuntimeSchema.parse(JSON.parse(line)));
}
