import { readFlags } from "../flags.ts";
import { type AddCommand, createValueOption } from "../options.ts";
import { PROGRAM_NAME } from "../output.ts";
import { GENERATE_FLAGS, generateTasks, PROJECT_FLAGS, readProjectFlags } from "./tasks-shared.ts";

export const addFromGit: AddCommand = (cli, handle) =>
  cli.command(
    "from-git <repo>",
    "Make tasks of the commits that change both source and tests",
    (fromGit) =>
      fromGit
        .positional("repo", { type: "string", describe: "A repository, or one folder of it" })
        .options({
          ...GENERATE_FLAGS,
          since: createValueOption('Only commits after a day (2025-06-30), an age ("6 months") or a tag'),
          ...PROJECT_FLAGS,
        })
        .example("$0 tasks from-git . --out mine", "")
        .example("$0 tasks from-git services/api --out mine --since v2.0.0 --limit 30", ""),
    handle(async (session) => {
      const { createGitGenerator } = await import("../../generate/git/generator.ts");
      const { argv } = session;
      const flags = { ...readProjectFlags(argv), ...readFlags(argv, "since"), repo: String(argv.repo) };
      return generateTasks(session, await createGitGenerator({ ...flags, programName: PROGRAM_NAME }));
    }),
  );
