// npm run validate:bundled -- [--sandbox docker|bubblewrap] [key prefix…]
import { parseArgs } from "node:util";
import { UsageError } from "../../src/base/errors.ts";
import { plural } from "../../src/base/text.ts";
import { EXIT } from "../../src/cli/exit-codes.ts";
import { print } from "../../src/cli/output.ts";
import { runCommand } from "../../src/cli/session.ts";
import { renderVerdict } from "../../src/report/validation.ts";
import { type CallOptions, withContext } from "../../src/run/context.ts";
import { settingsSchema } from "../../src/run/settings.ts";
import type { Verdict } from "../../src/run/validate.ts";
import { provideDockerEngine } from "../rig/docker-engine.ts";
import { buildToolchains } from "../rig/toolchains.ts";
import {
  RECORD_FILE,
  readRecord,
  removeSuperfluousEntries,
  selectStaleTasks,
  validateAndRecord,
} from "./record.ts";
import { loadBundledTasks } from "./tasks.ts";

async function validateBundledTasks(
  sandbox: string,
  prefixes: string[],
  options: CallOptions,
): Promise<number> {
  const settings = settingsSchema.parse({ sandbox, registry: options.registry });
  const allTasks = await loadBundledTasks();
  const unknownPrefix = prefixes.find((prefix) => !allTasks.some(({ key }) => key.startsWith(prefix)));
  if (unknownPrefix) {
    throw new UsageError(
      `No task key starts with "${unknownPrefix}". A key is <suite>/<id>, such as ${allTasks[0]?.key}.`,
    );
  }
  const tasks = allTasks.filter(
    ({ key }) => prefixes.length === 0 || prefixes.some((prefix) => key.startsWith(prefix)),
  );

  removeSuperfluousEntries(RECORD_FILE, allTasks);
  const staleTasks = selectStaleTasks(readRecord(RECORD_FILE), tasks, sandbox);
  print(`${staleTasks.length} of ${plural(tasks.length, "task")} to validate on ${sandbox}.`);
  if (staleTasks.length === 0) return EXIT.finished;

  await using cleanup = new AsyncDisposableStack();
  if (sandbox === "docker") cleanup.defer(await provideDockerEngine());
  return await withContext(options, { settings }, async (context) => {
    // Naming a toolchain also builds one that is built only on request. If one fails, its tasks report that.
    await buildToolchains(sandbox, [...new Set(staleTasks.map(({ toolchain }) => toolchain.name))]);
    const verdicts: Verdict[] = [];
    await validateAndRecord(RECORD_FILE, staleTasks, context, (verdict) => {
      print(`[${verdicts.push(verdict)}/${staleTasks.length}] ${renderVerdict(verdict)}`);
    });
    const failures = verdicts.filter(({ valid }) => !valid);
    if (failures.length === 0) return EXIT.finished;
    print(`\nNot recorded: ${failures.map(({ id }) => id).join(", ")}`);
    return failures.some(({ valid }) => valid === false) ? EXIT.foundFault : EXIT.incomplete;
  });
}

try {
  const {
    values: { sandbox },
    positionals,
  } = parseArgs({
    options: { sandbox: { type: "string", default: "docker" } },
    allowPositionals: true,
  });
  process.exitCode = await runCommand({ sandbox }, ({ options }) =>
    validateBundledTasks(sandbox, positionals, options),
  );
} catch (error) {
  if (!(error instanceof UsageError)) throw error;
  print(error.message, process.stderr);
  process.exitCode = EXIT.badUsage;
}
