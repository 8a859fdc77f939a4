import picomatch from "picomatch";
import { download, execOrThrow } from "../../sandboxes/files.ts";
import { ResourceLimitError, type Sandbox, SandboxError, WORKSPACE } from "../../sandboxes/sandbox.ts";
import { shellQuote } from "../base/text.ts";
import { digestOf, type Entry, type Tree } from "../base/tree.ts";
import { isRelativePath, makePatch, type Patch } from "./patch.ts";

const MAX_PATCH_BYTES = 16 * 2 ** 20;
/** Counted for each file, so that the limit bounds their number too. */
const FILE_OVERHEAD_BYTES = 2048;
const MAX_LISTING_BYTES = 32 * 2 ** 20;

type Listed = { path: string; kind: Entry["kind"]; size: number; digest?: string };

function ignoreMatcher(names: string[]): (path: string) => boolean {
  const globs = names.map((name) => (name.startsWith("/") ? name.slice(1) : `**/${name}`));
  return picomatch([...globs, ...globs.map((glob) => `${glob}/**`)], { dot: true });
}

/** Lists and hashes in the sandbox, so that only what changed has to travel. */
async function listWorkspace(sandbox: Sandbox, ignore: string[]): Promise<Listed[]> {
  const tests = ignore.map((name) =>
    name.startsWith("/") ? `-path ${shellQuote(`.${name}`)}` : `-name ${shellQuote(name)}`,
  );
  const find = `find . \\( ${tests.join(" -o ")} \\) -prune -o`;
  const script = `exec 2>/dev/null
    [[ -r . && -x . ]] || chmod u+rx ${WORKSPACE}
    ${find} ! -type l \\( ! -readable -o -type d ! -executable \\) -exec chmod u+rX {} \\; -false -o -type f,l -printf '%y %m %s %p\\0'
    ${find} -type f -size -17M -exec sha256sum -z {} +`;
  const { exit, output, omitted } = await sandbox.exec(script, { maxOutputBytes: MAX_LISTING_BYTES });
  if (exit === "timeout" || omitted > 0)
    throw new ResourceLimitError("The workspace has too many files to list.");
  // A listing that failed must not read as a model that deleted everything.
  if (exit !== 0 && output.length === 0) throw new SandboxError(`Listing the workspace failed (${exit}).`);

  const listed = new Map<string, Listed>();
  for (const record of output.toString().split("\0")) {
    const [, type, mode = "0", size, digest, path = ""] =
      /^(?:([fl]) (\d+) (\d+)|([0-9a-f]{64}) ) \.\/(.*)$/s.exec(record) ?? [];
    if (!isRelativePath(path)) continue;
    const kind = type === "l" ? "link" : Number.parseInt(mode, 8) & 0o100 ? "executable" : "file";
    const known = listed.get(path);
    if (known) known.digest = digest;
    else if (type) listed.set(path, { path, kind, size: Number(size) });
  }
  return [...listed.values()];
}

/** `go build` leaves a program named after its folder, which no list of names could catch. */
async function compiledPrograms(sandbox: Sandbox, files: Listed[]): Promise<Set<string>> {
  if (files.length === 0) return new Set();
  const script = `while IFS= read -rd '' file; do
    LC_ALL=C read -rN4 magic <"./$file" && [[ $magic == $'\\x7fELF' ]] && printf '%s\\0' "$file"
  done 2>/dev/null; true`;
  const input = Buffer.from(files.map(({ path }) => `${path}\0`).join(""));
  const found = await execOrThrow(sandbox, script, { input, maxOutputBytes: MAX_LISTING_BYTES });
  return new Set(found.toString().split("\0"));
}

/** The starter's own files come first and then new ones by size, so a stray log is what gets left out. */
function fitToLimit(changed: Listed[], starter: Tree): { kept: string[]; oversized: string[] } {
  const isNew = ({ path }: Listed) => Number(!starter.has(path));
  const [kept, oversized]: [string[], string[]] = [[], []];
  let total = 0;
  for (const file of changed.toSorted((a, b) => isNew(a) - isNew(b) || a.size - b.size)) {
    total += file.size + FILE_OVERHEAD_BYTES;
    if (total > MAX_PATCH_BYTES && !isNew(file))
      throw new ResourceLimitError("The patch is larger than 16 MB.");
    (total > MAX_PATCH_BYTES ? oversized : kept).push(file.path);
  }
  return { kept, oversized };
}

/** What the model changed, less `ignore` and compiled programs. `oversized` is what did not fit the limit. */
export async function takePatch(
  sandbox: Sandbox,
  starter: Tree,
  ignore: string[],
): Promise<{ patch: Patch; oversized: string[] }> {
  // A background job may still be writing. End it first, so that the patch is one consistent state.
  await sandbox.killAll();
  const ignored = [".git", ...ignore];
  const files = await listWorkspace(sandbox, ignored);
  const changed = files.filter(({ path, kind, digest }) => {
    const before = starter.get(path);
    return before?.kind !== kind || digestOf(before) !== digest;
  });
  const programs = await compiledPrograms(
    sandbox,
    changed.filter(({ path, kind }) => kind === "executable" && !starter.has(path)),
  );
  const { kept, oversized } = fitToLimit(
    changed.filter(({ path }) => !programs.has(path)),
    starter,
  );

  const isIgnored = ignoreMatcher(ignored);
  const present = new Set(files.map(({ path }) => path));
  const deleted = [...starter.keys()].filter((path) => !present.has(path) && !isIgnored(path));
  return { patch: makePatch(starter, await download(sandbox, kept), deleted), oversized };
}
