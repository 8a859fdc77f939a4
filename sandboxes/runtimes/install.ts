import { ItemSkipped, messageOf } from "../../src/base/errors.ts";
import { execOrThrow } from "../files.ts";
import type { Sandbox, Watch } from "../sandbox.ts";
import { formatChmodScript } from "../setup.ts";
import { LANGUAGES, planInstall } from "./languages.ts";
import { formatRecord, getRuntimeDirectory, RECORD_FILE, type RuntimeName } from "./runtime.ts";

/**
 * Installs a language from the first of its sources that can supply a version in `range`. `sandbox` has the
 * network and can write to the runtime's directory. Throws ItemSkipped, with each source's error, if none can.
 */
export async function installRuntime(
  sandbox: Sandbox,
  language: RuntimeName,
  range: string,
  { log, signal }: Watch,
): Promise<void> {
  const { title } = LANGUAGES[language];
  const directory = getRuntimeDirectory(language);
  const errors: string[] = [];
  signal.addEventListener("abort", () => sandbox.stop());
  for (const { source, range: requested } of planInstall(language, range)) {
    log(`  Installing ${title} ${requested} from ${source.name}`);
    await execOrThrow(sandbox, `mkdir -p ${directory} && find ${directory} -mindepth 1 -delete`);
    try {
      const version = await source.install({ sandbox, directory, range: requested, signal });
      await execOrThrow(sandbox, `cat >${directory}/${RECORD_FILE} && ${formatChmodScript(directory)}`, {
        input: Buffer.from(formatRecord({ language, version, source: source.name })),
      });
      return;
    } catch (error) {
      signal.throwIfAborted();
      errors.push(`${source.name}: ${messageOf(error).trim()}`);
      log(`  Failed: ${messageOf(error).split("\n")[0]}`);
    }
  }
  throw new ItemSkipped(
    "no_toolchain",
    `${title} ${range} could not be installed. Check that the version exists, and the network and proxy settings.\n${errors.join("\n")}`,
  );
}
