import { execOrThrow } from "../files.ts";
import type { Sandbox } from "../sandbox.ts";

export type Platform = { architecture: "x86_64" | "aarch64"; glibcVersion: string };

/** The sandbox's, which differs from the host's on macOS or with a remote engine. */
export async function readPlatform(sandbox: Sandbox): Promise<Platform> {
  const output = (await execOrThrow(sandbox, "uname -m; getconf GNU_LIBC_VERSION; true")).toString();
  const [, architecture, glibcVersion] = /^(x86_64|aarch64)\nglibc ([\d.]+)/.exec(output) ?? [];
  if (!glibcVersion)
    throw new Error(`Runtimes need glibc on x86_64 or aarch64, and the sandbox reports: ${output.trim()}`);
  return { architecture: architecture as Platform["architecture"], glibcVersion };
}
