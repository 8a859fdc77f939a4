import { execFileSync } from "node:child_process";
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { scratchFolder } from "./bench.ts";

/** A file that is undefined is deleted. */
type Changes = Record<string, string | Buffer | undefined>;

/** A new repository. Its commits are a day apart, from 2 January 2020 on. */
export function gitHistory(name = "calc") {
  const folder = join(scratchFolder(), name);
  mkdirSync(folder);
  let day = 1;
  function git(...args: string[]): string {
    const date = new Date(Date.UTC(2020, 0, day, 12)).toISOString();
    const settings = { GIT_CONFIG_GLOBAL: "/dev/null", GIT_AUTHOR_DATE: date, GIT_COMMITTER_DATE: date };
    const identity = ["-c", "user.name=test", "-c", "user.email=test@example.com"];
    const env = { ...process.env, ...settings };
    return execFileSync("git", [...identity, ...args], { cwd: folder, env, stdio: "pipe" })
      .toString()
      .trim();
  }
  function write(changes: Changes): void {
    for (const [path, content] of Object.entries(changes)) {
      mkdirSync(dirname(join(folder, path)), { recursive: true });
      if (content === undefined) rmSync(join(folder, path));
      else writeFileSync(join(folder, path), content);
    }
  }
  git("init", "--initial-branch=main");
  return {
    folder,
    git,
    write,
    /** Returns the start of the commit's id, as a task's name has it. */
    commit(message: string, changes: Changes = {}): string {
      day++;
      write(changes);
      git("add", "--all");
      git("commit", "--allow-empty", "--message", message);
      return git("rev-parse", "HEAD").slice(0, 8);
    },
  };
}
