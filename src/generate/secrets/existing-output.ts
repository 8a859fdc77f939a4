import { join } from "node:path";
import glob from "fast-glob";
import { UsageError } from "../../base/errors.ts";
import { displayPath } from "../../base/paths.ts";
import { listSome } from "../../base/text.ts";
import { readTree } from "../../base/tree.ts";
import { filterSecrets } from "./filter.ts";

/**
 * Refuses to add tasks to a directory whose generated files hold credentials, since new tasks would share its bases.
 * Editing those files instead would change tasks that stored runs refer to. `taskIds` are the tasks generated so far.
 */
export function assertNoCredentials(outputDirectory: string, taskIds: string[]): void {
  const shared = glob.sync([".shared/*/*", "toolchains/*"], { cwd: outputDirectory, onlyDirectories: true });
  const paths = [...shared, ...taskIds].flatMap((directory) => {
    const { findings } = filterSecrets(readTree(join(outputDirectory, directory)));
    return [...findings.keys()].map((path) => `${directory}/${path}`);
  });
  if (paths.length === 0) return;
  throw new UsageError(
    `The tasks in ${displayPath(outputDirectory)} hold credentials: ${listSome(paths)}. Generate into a new --out, ` +
      "where they are filtered. Then delete this directory, and rotate any real credential that a model has seen.",
  );
}
