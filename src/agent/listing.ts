import { clip, plural } from "../base/text.ts";
import { formatLines, MAX_LINE_CHARACTERS, MAX_RESULT_CHARACTERS } from "./tool.ts";

/** A line of a listing. It has `paths` if it stands for a directory whose files are not listed. */
type Entry = { name: string; paths?: string[] };

function listChildren(prefix: string, paths: string[]): Entry[] {
  const children = Map.groupBy(paths, (path) => path.slice(0, path.indexOf("/", prefix.length) + 1) || path);
  return [...children].map(([name, members]) =>
    members.length === 1 ? { name: members[0] ?? name } : { name, paths: members },
  );
}

function formatEntry({ name, paths }: Entry): string {
  return clip(paths ? `${name} (${plural(paths.length, "file")})` : name, MAX_LINE_CHARACTERS);
}

const countCharacters = (entries: Entry[]) =>
  entries.reduce((total, entry) => total + formatEntry(entry).length + 1, 0);

/**
 * Lists `paths`, which all start with `prefix`, in one tool result. Directories are expanded breadth-first
 * while they fit, so that one large directory does not hide those that sort after it.
 */
export function formatListing(paths: string[], prefix = ""): string {
  const entries = new Set(listChildren(prefix, paths.toSorted()));
  let characterCount = countCharacters([...entries]);
  // A Set iterator also visits the members that are added during the loop.
  for (const entry of entries) {
    if (!entry.paths) continue;
    const children = listChildren(entry.name, entry.paths);
    const expandedCount = characterCount - countCharacters([entry]) + countCharacters(children);
    if (expandedCount > MAX_RESULT_CHARACTERS) continue;
    characterCount = expandedCount;
    entries.delete(entry);
    for (const child of children) entries.add(child);
  }
  const lines = [...entries].map(formatEntry).sort();
  return formatLines(lines, "Use search, or run with find, to see the rest.") || "No files.";
}
