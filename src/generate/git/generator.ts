import { displayPath } from "../../base/paths.ts";
import { plural } from "../../base/text.ts";
import { PROJECT_MARKERS } from "../project/find-projects.ts";
import type { Overrides } from "../project/language.ts";
import { parseOverrides } from "../project/overrides.ts";
import type { Generator } from "../run-generator.ts";
import { listCommits, sinceArguments } from "./commits.ts";
import { candidatesOf } from "./history.ts";
import { taskMaker } from "./make-task.ts";
import { openRepository } from "./repository.ts";

export async function createGitGenerator(
  options: Overrides & { repo: string; since?: string; programName: string },
): Promise<Generator> {
  const { repo, since, programName } = options;
  const overrides = parseOverrides(options);
  const repository = await openRepository(repo);
  const { git, top, name, folder, isShallow } = repository;
  const range = ["HEAD", ...(await sinceArguments(git, since))];

  const emptyAdvice = [
    `Looked for commits that change both source and tests${folder === "." ? "" : ` in ${folder}`}, in a project with one of ${PROJECT_MARKERS},`,
    "whose tests fail without the change to the source and pass with it, in a sandbox with no network.",
    isShallow && "This clone is shallow. Get the rest of its history with: git fetch --unshallow",
    since && "An earlier --since would give more commits.",
    "--json says why each commit was dropped. If the tests did not run, see --setup, --test and --image.",
    `A project whose tests pass needs no history for: ${programName} tasks mutate`,
  ];
  return {
    source: top,
    emptyAdvice: emptyAdvice.filter(Boolean).join("\n"),
    async start(out, context) {
      const ids = await listCommits(git, range);
      context.log(`Reading ${plural(ids.length, "commit")} of ${displayPath(top)}, newest first.`);
      const makeTask = taskMaker(name, out, context);
      return {
        inputs: [folder, overrides, isShallow && ids.at(-1), context.settings.sandbox],
        candidates: candidatesOf(ids, { repository, overrides, makeTask }),
      };
    },
  };
}
