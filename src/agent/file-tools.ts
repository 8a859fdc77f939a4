import { posix } from "node:path";
import { z } from "zod";
import { type Sandbox, SandboxError } from "../../sandboxes/sandbox.ts";
import { clip, plural, shellQuote } from "../base/text.ts";
import { replaceOnce } from "./edit.ts";
import { formatListing } from "./listing.ts";
import {
  defineTool,
  formatLines,
  integerSchema,
  MAX_LINE_CHARACTERS,
  resolveWorkspacePath,
  ToolInputError,
  takeLinesThatFit,
} from "./tool.ts";

const MAX_FILE_BYTES = 16 * 2 ** 20;
const UNLISTED = [".git", "node_modules", "target", "__pycache__", ".next", ".build"];
const TIMEOUT_SECONDS = 30;
const MISSING = 90;
const NOT_A_FILE = 91;

const stripDotSlash = (path: string) => path.replace(/^\.\/+/, "");

/** Runs `script` with the path in $path, once it is known to exist. */
async function execOnPath(sandbox: Sandbox, path: string, script: string, maxOutputBytes?: number) {
  const result = await sandbox.exec(
    `path=${shellQuote(resolveWorkspacePath(path))}; [[ -e $path ]] || exit ${MISSING}\n${script}`,
    { maxOutputBytes, timeoutSeconds: TIMEOUT_SECONDS },
  );
  if (result.exit === MISSING)
    throw new ToolInputError(`${path} does not exist. Use list_files to see the existing paths.`);
  if (result.exit === NOT_A_FILE)
    throw new ToolInputError(`${path} is not a file. Use list_files to list a directory.`);
  if (result.exit === "timeout")
    throw new ToolInputError(`Timed out after ${TIMEOUT_SECONDS} s. Use a narrower path or pattern.`);
  return result;
}

async function readBytes(sandbox: Sandbox, path: string): Promise<Buffer> {
  const script = `[[ -f $path ]] || exit ${NOT_A_FILE}; exec head -c ${MAX_FILE_BYTES + 1} "$path"`;
  const { exit, output, omitted } = await execOnPath(sandbox, path, script, MAX_FILE_BYTES);
  if (exit !== 0) throw new ToolInputError(`Cannot read ${path}: ${clip(output.toString(), 300)}`);
  if (omitted > 0) throw new ToolInputError(`${path} is larger than 16 MB. Use run, with head or grep.`);
  return output;
}

async function writeBytes(sandbox: Sandbox, path: string, input: Buffer): Promise<void> {
  const file = resolveWorkspacePath(path);
  const directory = shellQuote(posix.dirname(file));
  const script = `path=${shellQuote(file)}; [[ -p $path ]] && echo "It is a named pipe." && exit 1
    { [[ -d ${directory} ]] || mkdir -p ${directory}; } && exec cat >"$path"`;
  const { exit, output } = await sandbox.exec(script, { input });
  // Nothing that a model asks for makes a write to memory block, so this is not the model's to pay for.
  if (exit === "timeout") throw new SandboxError(`Writing ${path} in the sandbox timed out.`);
  if (exit !== 0) throw new ToolInputError(`Cannot write ${path}: ${clip(output.toString().trim(), 300)}`);
}

/** The result of list_files for `path`. */
export async function listWorkspace(sandbox: Sandbox, path = "."): Promise<string> {
  const unlisted = UNLISTED.map((name) => `-name ${name}`).join(" -o ");
  const script = `find -H "$path" \\( -type d ! -path "$path" \\( ${unlisted} \\) -prune -printf '%p/\\0' \\) -o ! -type d -print0 2>/dev/null`;
  const { output } = await execOnPath(sandbox, path, script, MAX_FILE_BYTES);
  const paths = output.toString().split("\0").filter(Boolean).map(stripDotSlash);
  return formatListing(paths, stripDotSlash(`${resolveWorkspacePath(path)}/`));
}

export const listFiles = defineTool(
  "list_files",
  "List the files in the workspace, or in one directory of it, recursively.",
  { path: z.string().optional() },
  ({ path }, sandbox) => listWorkspace(sandbox, path),
);

export const readFile = defineTool(
  "read_file",
  "Read a text file, or a range of its lines. The first line is 1.",
  { path: z.string(), start_line: integerSchema.optional(), end_line: integerSchema.optional() },
  async ({ path, start_line = 1, end_line = -1 }, sandbox) => {
    const bytes = await readBytes(sandbox, path);
    if (bytes.includes(0))
      throw new ToolInputError(`${path} is a binary file of ${plural(bytes.length, "byte")}.`);
    if (bytes.length === 0) return "[The file is empty.]";
    const lines = bytes.toString().replace(/\n$/, "").split("\n");
    const [start, end] = [
      Math.max(1, start_line),
      end_line > 0 ? Math.min(end_line, lines.length) : lines.length,
    ];
    if (start > end) {
      throw new ToolInputError(
        `${path} has ${plural(lines.length, "line")}. start_line must be in that range, and not greater than end_line.`,
      );
    }
    const shown = takeLinesThatFit(lines.slice(start - 1, end).map((line) => clip(line, 2000)));
    const last = start + shown.length - 1;
    if (shown.length === lines.length) return `${shown.join("\n")}\n`;
    const next = last < end ? ` Continue with start_line ${last + 1}.` : "";
    return `${shown.join("\n")}\n[Lines ${start}-${last} of ${lines.length}.${next}]`;
  },
);

export const search = defineTool(
  "search",
  "Find the lines that match a regular expression, in all files or under one path.",
  { pattern: z.string(), path: z.string().optional() },
  async ({ pattern, path = "." }, sandbox) => {
    if (pattern === "") throw new ToolInputError("pattern is empty. Provide a regular expression.");
    const skipped = UNLISTED.map((name) => `--exclude-dir=${name}`).join(" ");
    const grep = (syntax: string) => {
      const command = `grep -rnHIs ${syntax} ${skipped} -e ${shellQuote(pattern)} "$path"`;
      return execOnPath(sandbox, path, `set -o pipefail; ${command} | sort -s -t: -k1,1`);
    };
    let found = await grep("-P");
    // `Total(` is no regular expression, but it is plain what the model is after.
    const isLiteral = found.exit === 2 && found.output.toString().startsWith("grep:");
    if (isLiteral) found = await grep("-F");
    const note = isLiteral ? "[Not a valid regular expression, so it was matched as plain text.]\n" : "";
    const lines = found.output.toString().split("\n").filter(Boolean);
    const matches = lines.map((line) => clip(stripDotSlash(line), MAX_LINE_CHARACTERS));
    return note + (formatLines(matches, "Narrow the pattern or the path.") || "No matches.");
  },
);

export const writeFile = defineTool(
  "write_file",
  "Create a file, or replace all of its content.",
  { path: z.string(), content: z.string() },
  async ({ path, content }, sandbox) => {
    const bytes = Buffer.from(content);
    await writeBytes(sandbox, path, bytes);
    return `Wrote ${plural(bytes.length, "byte")} to ${path}.`;
  },
);

export const editFile = defineTool(
  "edit_file",
  "Replace old_text with new_text in a file. old_text must match exactly, and only once.",
  { path: z.string(), old_text: z.string(), new_text: z.string() },
  async ({ path, old_text, new_text }, sandbox) => {
    const { bytes, line } = replaceOnce(await readBytes(sandbox, path), old_text, new_text);
    await writeBytes(sandbox, path, bytes);
    return `Edited ${path} at line ${line}.`;
  },
);
