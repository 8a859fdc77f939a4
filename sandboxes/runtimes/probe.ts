import type { Sandbox } from "../sandbox.ts";
import { LANGUAGES } from "./languages.ts";
import type { RuntimeName } from "./runtime.ts";

/** Why the runtime cannot build and run a program in `sandbox`, or undefined if it can. */
export async function probeRuntime(sandbox: Sandbox, name: RuntimeName): Promise<string | undefined> {
  const { exit, output } = await sandbox.exec(
    `directory=$(mktemp -d); trap 'rm -rf "$directory"' EXIT; cd "$directory"; export HOME=$directory
    ${LANGUAGES[name].probe}`,
    { maxOutputBytes: 2000 },
  );
  return exit === 0 ? undefined : output.toString().trim() || `the probe ended with ${exit}`;
}
