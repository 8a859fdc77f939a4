import { messageOf, UsageError } from "../src/base/errors.ts";
import { listSome, shellQuote } from "../src/base/text.ts";
import { execOrThrow, upload } from "./files.ts";
import { type RegistryName, readNetworkSettings, redactUrls } from "./host-network.ts";
import { baseEnvironment, type Recipe, type Sandbox, TOOLCHAIN_HOME, WORKSPACE } from "./sandbox.ts";

export const INSTALL_TIMEOUT_SECONDS = 3600;

/** A script that ran with the network failed. Its message is the exit code and the redacted output. */
class ScriptError extends Error {}

/** Makes `directory` readable by every user. Docker copies each file that chmod touches, so the rest are skipped. */
export function formatChmodScript(directory: string): string {
  return `find ${directory} ! -type l \\( ! -perm -644 -o \\( -type d -o -perm /111 \\) ! -perm -111 \\) \\
    -exec chmod a+rX,u+w {} +`;
}

/**
 * Runs `script` in a set-up sandbox with the host's settings for `registries`, and returns its output.
 * The settings travel over the held stream and are deleted afterwards, so that no image keeps a credential.
 */
export async function runWithNetwork(
  sandbox: Sandbox,
  script: string,
  registries: RegistryName[],
): Promise<string> {
  const { env, home, credentials } = readNetworkSettings(registries);
  await upload(sandbox, home, baseEnvironment().HOME);
  const exports = Object.entries(env).map(([name, value]) => `export ${name}=${shellQuote(value)}\n`);
  const { exit, output } = await sandbox.exec(
    `${exports.join("")}(\n${script}\n); status=$?
    mkdir -p "$HOME" && chmod -R u+rwX "$HOME" && rm -r "$HOME" && exit $status`,
    { timeoutSeconds: INSTALL_TIMEOUT_SECONDS, maxOutputBytes: 6000 },
  );
  const log = credentials.reduce(
    (text, secret) => text.replaceAll(secret, "***"),
    redactUrls(output.toString()),
  );
  if (exit !== 0) throw new ScriptError(`exit code ${exit}:\n${log}`);
  return log;
}

/** A package manager may record a package's URL with its login, and the model can read these files. */
async function assertNoCredentialIsKept(sandbox: Sandbox, recipe: Recipe): Promise<void> {
  const { credentials } = readNetworkSettings(recipe.registries);
  if (credentials.length === 0) return;
  const found = await execOrThrow(sandbox, `LC_ALL=C grep -rlF -f - ${TOOLCHAIN_HOME}; (($? < 2))`, {
    input: Buffer.from(credentials.join("\n")),
    timeoutSeconds: INSTALL_TIMEOUT_SECONDS,
  });
  if (found.length === 0) return;
  throw new UsageError(
    `The setup.sh of the ${recipe.name} toolchain left a registry or proxy credential in ` +
      `${listSome(found.toString().trim().split("\n"))}, so nothing was kept. Make it delete what holds one.`,
  );
}

/** Runs a toolchain's setup.sh in a sandbox that has the network and a writable TOOLCHAIN_HOME. */
export async function runSetup(sandbox: Sandbox, recipe: Recipe, signal: AbortSignal): Promise<void> {
  if (!recipe.files.has("setup.sh")) return;
  signal.throwIfAborted();
  signal.addEventListener("abort", () => sandbox.stop());
  await upload(sandbox, recipe.files);
  const script = [
    `mkdir -p ${TOOLCHAIN_HOME} && bash -eu -o pipefail setup.sh || exit`,
    `${formatChmodScript(TOOLCHAIN_HOME)} && chmod -R u+rwX ${WORKSPACE} || exit`,
    // A host toolchain may be mounted under /tmp, and cannot be deleted.
    `find ${WORKSPACE} /tmp -xdev -mindepth 1 -delete 2>/dev/null; true`,
  ].join("\n");
  await runWithNetwork(sandbox, script, recipe.registries).catch((error) => {
    if (!(error instanceof ScriptError)) throw error;
    throw new UsageError(`The setup.sh of the ${recipe.name} toolchain failed with ${messageOf(error)}`);
  });
  await assertNoCredentialIsKept(sandbox, recipe);
}
