import { chmodSync, existsSync, mkdirSync, readdirSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import glob from "fast-glob";
import { describe, expect, test } from "vitest";
import { scratchFolder } from "../../../test/rig/bench.ts";
import { benchInProcess } from "../../../test/rig/bench-in-process.ts";
import { gitHistory } from "../../../test/rig/git-history.ts";
import { BUGGY, FIXED, testOf } from "../../../test/rig/tiny-task.ts";
import { listCommits, sinceArguments } from "./commits.ts";
import { candidatesOf } from "./history.ts";
import { openRepository } from "./repository.ts";

const START = {
  "go.mod": "module calc\n\ngo 1.22\n",
  "calc.go": BUGGY,
  "calc_test.go": testOf("TestA", "true"),
};
const FIX = { "calc.go": FIXED, "sum_test.go": testOf("TestSum", "Add(2, 2) == 4") };

const within = (folder: string, files: Record<string, string>) =>
  Object.fromEntries(Object.entries(files).map(([path, text]) => [`${folder}/${path}`, text]));

function started(name?: string) {
  const history = gitHistory(name);
  history.commit("Start", START);
  return history;
}

/** What would go to the sandbox, and why the other commits would not. */
async function read(path: string, since?: string) {
  const repository = await openRepository(path);
  const ids = await listCommits(repository.git, ["HEAD", ...(await sinceArguments(repository.git, since))]);
  const [changes, verdicts] = [[], []];
  async function makeTask({ parts }, message) {
    changes.push({ ...parts, message });
    return new Map();
  }
  for await (const { id, make } of candidatesOf(ids, { repository, overrides: {}, makeTask }))
    verdicts.push(`${id.slice(9)}: ${(await make()).dropped ?? "tried"}`);
  return { changes, verdicts };
}

describe("a commit", () => {
  test("is split into its dependencies, its fix and its tests, and its prose is left out", async () => {
    const { folder, commit, git } = started("mon dépôt");
    mkdirSync(join(folder, "lib"));
    commit("Add notes", { "CHANGELOG.md": "old", "old name.go": "package calc // moves", "run.sh": "true" });
    git("update-index", "--add", "--cacheinfo", `160000,${"1".repeat(40)},lib`);
    git("commit", "--message", "Add a submodule");
    symlinkSync("/etc/passwd", join(folder, "link"));
    chmodSync(join(folder, "run.sh"), 0o755);
    const binary = Buffer.from([0, 255, 10, 13, 10]);
    commit("Réparer l'addition", {
      ...FIX,
      "go.mod": "module calc\n\ngo 1.23\n",
      "CHANGELOG.md": "Add now adds",
      "old name.go": undefined,
      "été à.go": "package calc // moves",
      "calc_test.go": undefined,
      'testdata/a "b".bin': binary,
      "two\nlines": "left out",
    });
    expect(git("ls-tree", "HEAD", "lib")).toContain("160000");

    const { changes, verdicts } = await read(folder);
    const [{ starter, reference, hidden }] = changes;
    expect(verdicts).toEqual([
      "reparer-l-addition: tried",
      "add-a-submodule: it changes no source",
      "add-notes: it changes no test",
      "start: it is the first commit",
    ]);
    expect(Object.fromEntries([...starter].map(([path, { bytes }]) => [path, bytes.toString()]))).toEqual({
      ...START,
      "go.mod": "module calc\n\ngo 1.23\n",
      "CHANGELOG.md": "old",
      "old name.go": "package calc // moves",
      "run.sh": "true",
    });
    expect([...reference].map(([path, { kind }]) => `${kind} ${path}`)).toEqual([
      "file calc.go",
      "link link",
      "executable run.sh",
      "file été à.go",
    ]);
    expect([reference.deleted, hidden.deleted]).toEqual([["old name.go"], ["calc_test.go"]]);
    expect(hidden.get('testdata/a "b".bin').bytes).toEqual(binary);
  });

  test("with a large fix is dropped, but a moved file does not make it large", async () => {
    const { folder, commit } = started();
    const long = `package calc\n${Array.from({ length: 400 }, (_, n) => `var v${n} int\n`).join("")}`;
    commit("Large", { "a.go": long, "a_test.go": testOf("TestB", "true") });
    commit("Move", { ...FIX, "a.go": undefined, "b.go": long });
    expect((await read(folder)).verdicts.slice(0, 2)).toEqual([
      "move: tried",
      "large: its fix adds more than 300 lines",
    ]);
  });

  test("that calls itself a chore is dropped", async () => {
    const { folder, commit } = started();
    commit("chore(lint): tidy", FIX);
    expect((await read(folder)).verdicts[0]).toBe("chore-lint-tidy: its subject marks it as a chore");
  });

  test("that repeats a password of a .env has it in neither its id nor its files, kept or dropped", async () => {
    const { folder: directory, commit } = gitHistory();
    commit("Start", { ...within("app", START), ".env": "DB_PASSWORD=Hunter2!xyzzy\n" });
    commit(
      "Fix login with Hunter2!xyzzy",
      within("app", { ...FIX, "calc.go": `${FIXED}// Hunter2!xyzzy\n` }),
    );
    commit("Rotate Hunter2!xyzzy to plugh#4271", { ".env": "DB_PASSWORD='plugh#4271'\n" });
    commit("Document base64url (#12)", { "notes.txt": "x" });
    const { changes, verdicts } = await read(directory);
    expect(verdicts.slice(0, 3)).toEqual([
      "document-base64url-12: it changes no source",
      "rotate-redacted-to-redacted: it changes no source",
      "fix-login-with-redacted: tried",
    ]);
    expect(`${changes[0].reference.get("calc.go").bytes}`).toBe(`${FIXED}// REDACTED\n`);
  });

  test("that was cherry-picked is tried once", async () => {
    const { folder, commit, git } = started();
    git("switch", "--create", "release");
    const fix = commit("Fix", FIX);
    git("switch", "main");
    commit("Other", { "notes.txt": "x" });
    git("cherry-pick", fix);
    git("merge", "release");
    expect((await read(folder)).changes).toHaveLength(1);
  });
});

describe("a merge", () => {
  function merged(...commits: [string, Record<string, string>][]) {
    const { folder, commit, git } = started();
    git("switch", "--create", "topic");
    for (const [message, changes] of commits) commit(message, changes);
    git("switch", "main");
    git("merge", "--no-ff", "topic", "--message", "Merge pull request #1 from a/topic\n\nMend sums");
    return read(folder);
  }

  test("is one change if its fix and its tests came apart", async () => {
    const { changes, verdicts } = await merged(
      ["Test sums", { "sum_test.go": FIX["sum_test.go"] }],
      ["Add, not subtract", { "calc.go": FIXED }],
    );
    expect(verdicts[0]).toBe("mend-sums: tried");
    expect(changes.map(({ message }) => message)).toEqual([
      expect.stringMatching(/Mend sums\n\nTest sums\n\nAdd, not subtract$/),
    ]);
  });

  test("does not repeat a commit that has both", async () => {
    expect((await merged(["Fix", FIX])).verdicts.slice(0, 2)).toEqual([
      "mend-sums: it merges commits that are tried alone",
      "fix: tried",
    ]);
  });
});

describe("a repository", () => {
  test("is not written to, none of its programs run, and its dirty work tree is not read", async () => {
    const { folder, commit, git, write } = started();
    commit("Fix", { ...FIX, ".gitattributes": "* filter=x diff=x" });
    const mark = join(scratchFolder(), "ran");
    const script = join(folder, ".git/hooks/post-index-change");
    write({
      ".git/hooks/post-index-change": `#!/bin/sh\ntouch ${mark}\n`,
      "calc.go": "dirty",
      "new.go": "x",
    });
    chmodSync(script, 0o755);
    const keys = [
      "core.fsmonitor",
      "core.pager",
      "diff.external",
      "diff.x.textconv",
      "filter.x.clean",
      "filter.x.smudge",
    ];
    for (const key of keys) git("config", key, script);
    const state = () =>
      glob
        .sync("**", { cwd: folder, dot: true, onlyFiles: false })
        .map((path) => [path, statSync(join(folder, path)).mtimeMs]);
    const before = state();

    const [{ reference }] = (await read(folder)).changes;
    expect([[...reference.keys()], reference.get("calc.go").bytes.toString()]).toEqual([
      [".gitattributes", "calc.go"],
      FIXED,
    ]);
    expect([state(), existsSync(mark)]).toEqual([before, false]);
    git("status");
    expect(existsSync(mark)).toBe(true);
  });

  test.each([
    [["--bare"], ["fix: tried", "notes: it changes no source", "start: it is the first commit"]],
    [["--depth=2"], ["fix: tried", "notes: the shallow clone lacks its parent"]],
    [
      ["--bare", "--filter=blob:none"],
      ["fix: the clone lacks some of its files", expect.anything(), expect.anything()],
    ],
  ])("cloned with %j is read as far as it goes", async (flags, verdicts) => {
    const { folder, commit, git } = started();
    commit("Notes", { "notes.txt": "x" });
    commit("Fix", FIX);
    git("config", "uploadpack.allowFilter", "true");
    const clone = join(scratchFolder(), "calc.git");
    git("clone", ...flags, `file://${folder}`, clone);
    expect((await read(clone)).verdicts).toEqual(verdicts);
  });

  test("gives only the commits and the project of the folder that is named", async () => {
    const { folder, commit } = gitHistory();
    commit("Start", { ...within("a b", START), ...within("c", START) });
    commit("Fix one", within("a b", FIX));
    commit("Fix the other", within("c", FIX));
    const { changes, verdicts } = await read(join(folder, "a b"));
    expect(verdicts).toEqual(["fix-one: tried", "start: it is the first commit"]);
    expect([...changes[0].starter.keys()].sort()).toEqual(Object.keys(START).sort());
    expect((await read(folder)).changes).toHaveLength(2);
  });

  test("gives the commits since a day, an age or a tag", async () => {
    const { folder, commit, git } = started();
    git("tag", "v1");
    commit("Second");
    commit("Third");
    const count = async (since: string) => (await read(folder, since)).verdicts.length;
    expect(await Promise.all(["v1", "2020-01-04", "2 weeks", "45 Years ago"].map(count))).toEqual([
      2, 1, 0, 3,
    ]);
    for (const since of ["v2", "2020-02-30", "--all"])
      await expect(count(since)).rejects.toThrow("Give a day");
  });

  test.each([
    ["is no folder", () => "https://example.com/a.git", "Clone the repository"],
    ["is no repository", () => scratchFolder(), "is not in a git repository"],
    ["has no commit", () => gitHistory().folder, "has no commit at HEAD"],
  ])("that %s is refused", async (_, path, problem) => {
    await expect(openRepository(path())).rejects.toThrow(problem);
  });

  test("with nothing usable is told what was looked for", async () => {
    const { folder, commit } = started();
    commit("Fix with no test", { "calc.go": FIXED });
    const cwd = scratchFolder();
    const { exitCode, stdout, stderr } = await benchInProcess(
      ["tasks", "from-git", folder, "--out", "mine"],
      cwd,
    );
    expect([exitCode, readdirSync(join(cwd, "mine"))]).toEqual([1, [".generation"]]);
    expect(stdout).toMatch(/dropped 2:\n +1 {2}it changes no test\n +1 {2}it is the first commit/);
    expect(stderr).toMatch(/Looked for commits that change both source and tests.*go\.mod/s);
  });
});
