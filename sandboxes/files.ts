import { buffer } from "node:stream/consumers";
import tar from "tar-stream";
import { shellQuote } from "../src/base/text.ts";
import type { Entry, Tree } from "../src/base/tree.ts";
import { type ExecOptions, type Sandbox, SandboxError, SPOOL_MEGABYTES } from "./sandbox.ts";

/** In order of path, so that not even the order of inodes tells which file a task changed. */
export function packTree(tree: Tree): Promise<Buffer> {
  const archive = tar.pack();
  const mtime = new Date();
  for (const [name, { kind, bytes }] of [...tree].sort(([a], [b]) => (a < b ? -1 : 1))) {
    if (kind === "link") archive.entry({ name, mtime, type: "symlink", linkname: bytes.toString() });
    else archive.entry({ name, mtime, mode: kind === "executable" ? 0o755 : 0o644 }, bytes);
  }
  archive.finalize();
  return buffer(archive);
}

/** Runs one of bench's own scripts, which fails only if the sandbox is at fault. */
export async function execOrThrow(sandbox: Sandbox, script: string, options?: ExecOptions): Promise<Buffer> {
  const { exit, output } = await sandbox.exec(script, options);
  if (exit === 0) return output;
  throw new SandboxError(`\`${script.split("\n")[0]}\` failed (${exit}): ${output.subarray(-2000)}`.trim());
}

/** Extracts `archive` into `directory`, which is created if it is missing. */
export async function extractTar(
  sandbox: Sandbox,
  archive: Uint8Array,
  directory: string,
  flags = "",
): Promise<void> {
  const target = shellQuote(directory);
  await execOrThrow(sandbox, `mkdir -p ${target} && tar -x ${flags} --no-same-owner -f - -C ${target}`, {
    input: archive,
  });
}

/** Files get the current time, or a build tool could take them for what it has already built. */
export async function upload(sandbox: Sandbox, tree: Tree, folder = "."): Promise<void> {
  await extractTar(sandbox, await packTree(tree), folder, "--touch");
}

/** Links come back as links. Paths that are missing, or are neither file nor link, are left out. */
export async function download(sandbox: Sandbox, paths: string[]): Promise<Tree> {
  const tree = new Map<string, Entry>();
  if (paths.length === 0) return tree;
  const archive = tar.extract();
  archive.end(
    await execOrThrow(
      sandbox,
      "tar -cf - --hard-dereference --ignore-failed-read --no-recursion --null -T - 2>/dev/null",
      {
        input: Buffer.from(paths.map((path) => `${path}\0`).join("")),
        maxOutputBytes: SPOOL_MEGABYTES * 2 ** 20,
      },
    ),
  );
  const wanted = new Set(paths);
  for await (const entry of archive) {
    const { name, type, mode = 0, linkname } = entry.header;
    const bytes = await buffer(entry);
    if (!wanted.has(name)) continue;
    if (type === "symlink") tree.set(name, { kind: "link", bytes: Buffer.from(linkname ?? "") });
    if (type === "file") tree.set(name, { kind: mode & 0o100 ? "executable" : "file", bytes });
  }
  return tree;
}
