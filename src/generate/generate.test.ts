import { appendFileSync, existsSync, readdirSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { SandboxError } from "../../sandboxes/sandbox.ts";
import { scratchFolder } from "../../test/rig/bench.ts";
import { readTree, type Tree, textFile } from "../base/tree.ts";
import type { Dropped } from "./candidate.ts";
import { generateTasks } from "./generate.ts";
import { openOutFolder, withoutGeneratedTasks } from "./out-folder.ts";
import { writeTree } from "./write-tree.ts";

const note = (text: string): Tree => new Map([["note", textFile(text)]]);

/** An id says what becomes of its candidate: "bad" fails validation, "drop" is dropped, "offline" for now, and "fault" throws. */
async function generate(
  folder: string,
  ids: string[],
  { limit = undefined as number | undefined, inputs = 1, interruptAt = "" } = {},
) {
  const [made, results]: [string[], string[]] = [[], []];
  const interruption = new AbortController();
  async function make(id: string): Promise<Tree | Dropped> {
    made.push(id);
    if (id === interruptAt) interruption.abort();
    if (id.startsWith("fault")) throw new SandboxError("gone");
    if (id.startsWith("offline")) return { dropped: "no network", provisional: true };
    return id.startsWith("drop") ? { dropped: "no use" } : note(id);
  }
  const out = openOutFolder(folder);
  await generateTasks(
    { candidates: ids.map((id) => ({ id, make: () => make(id) })), inputs },
    {
      out,
      limit,
      signal: interruption.signal,
      validate: async (draft) => (readFileSync(join(draft, "note"), "utf8") === "bad" ? ["It is bad."] : []),
      onResult: ({ id, status }) => results.push(`${id} ${status}`),
    },
  ).finally(out.close);
  return { made, results };
}

test("only what validates is kept, up to the limit, and a second run goes on from there", async () => {
  const folder = scratchFolder();
  const ids = ["a", "bad", "drop", "b", "c", "d"];
  expect((await generate(folder, ids, { limit: 2 })).results).toEqual([
    "a kept",
    "bad dropped",
    "drop dropped",
    "b kept",
  ]);
  expect((await generate(folder, ids, { limit: 3 })).made).toEqual(["c"]);
  expect(readdirSync(folder).sort()).toEqual([".generation", "a", "b", "c"]);
});

test("other inputs retry what was dropped, and a missing task is made again", async () => {
  const folder = scratchFolder();
  await generate(folder, ["a", "drop", "b"]);
  rmSync(join(folder, "b"), { recursive: true });
  expect((await generate(folder, ["a", "drop", "b"], { inputs: 2 })).made).toEqual(["drop", "b"]);
});

test("neither a fault, an interruption nor a torn line is a verdict", async () => {
  const folder = scratchFolder();
  const ids = ["a", "fault", "drop", "b"];
  await expect(generate(folder, ids, { interruptAt: "drop" })).rejects.toThrow("aborted");
  appendFileSync(join(folder, ".generation/verdicts.jsonl"), '{"id":"b","inp');
  expect((await generate(folder, ids)).made).toEqual(["fault", "drop", "b"]);
  expect((await generate(folder, ids)).made).toEqual(["fault"]);
});

test("a provisional drop is tried again by the next run, and many in a row end nothing", async () => {
  const folder = scratchFolder();
  const offline = ["offline1", "offline2", "offline3"];
  const ids = ["drop", ...offline, "a"];
  expect((await generate(folder, ids)).results.slice(-2)).toEqual(["offline3 dropped", "a kept"]);
  expect((await generate(folder, ids)).made).toEqual(offline);
});

test("three faults in a row end the generation", async () => {
  const { made } = await generate(scratchFolder(), ["fault1", "a", "fault2", "fault3", "fault4", "b"]);
  expect(made).toEqual(["fault1", "a", "fault2", "fault3", "fault4"]);
});

test("the user's own files are left as they are", async () => {
  const folder = scratchFolder({ "a/note": "mine", b: "mine too", "lock-notes": "" });
  const { results } = await generate(folder, ["a", "b", "../c", "d"]);
  expect(results).toEqual(["a dropped", "b dropped", "../c dropped", "d kept"]);
  expect(readdirSync(folder).sort()).toEqual([".generation", "a", "b", "d", "lock-notes"]);
  expect(readFileSync(join(folder, "a/note"), "utf8")).toBe("mine");
});

test("--out may lie in the project, but not be it, nor lie in a task", () => {
  const folder = scratchFolder({ "t/task.yaml": "", "t/prompt.md": "", "t/starter/a": "", file: "" });
  symlinkSync(join(folder, "t/starter"), join(folder, "link"));
  expect(() => openOutFolder(join(folder, "link/mine"))).toThrow("a model could see the answers");
  expect(() => openOutFolder(folder, folder)).toThrow("--out is the project itself");
  expect(() => openOutFolder(join(folder, "file"))).toThrow("Name another --out.");
  openOutFolder(join(folder, "mine"), folder).close();
  expect(existsSync(join(folder, "mine"))).toBe(false);
});

test("a shared folder is stored once, and generated tasks are no part of a project", async () => {
  const project = scratchFolder({ "main.go": "" });
  await generate(join(project, "mine"), ["a"]);
  const out = openOutFolder(join(project, "other"));
  const base = out.share("app", note("base"));
  expect(out.share("app", note("base"))).toBe(base);
  out.close();
  expect(readTree(join(out.path, "task", base))).toEqual(note("base"));
  expect([...withoutGeneratedTasks(readTree(project)).keys()]).toEqual(["main.go"]);
});

test("no file is written through a link, or outside its folder", () => {
  const [folder, elsewhere] = [scratchFolder(), scratchFolder()];
  const link = { kind: "link", bytes: Buffer.from(elsewhere) } as const;
  expect(() =>
    writeTree(
      folder,
      new Map([
        ["a", link],
        ["a/b", textFile("")],
      ]),
    ),
  ).toThrow("EEXIST");
  expect(() => writeTree(folder, new Map([["../b", textFile("")]]))).toThrow("leads out");
  expect(readdirSync(elsewhere)).toEqual([]);
});
