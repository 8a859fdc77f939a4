import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { messageOf, UsageError } from "../../../base/errors.ts";
import { displayPath } from "../../../base/paths.ts";
import { findCategories, whyUnsupported } from "./categories.ts";
import { convertCategory } from "./records.ts";

export type BfclImport = {
  out: string;
  /** How many items each category gave. */
  kept: Record<string, number>;
  /** Single records, and whole categories. */
  dropped: { id: string; reason: string; detail?: string }[];
};

function writeCorpus(out: string, files: { name: string; text: string }[]): void {
  const foreign = files
    .map(({ name }) => join(out, name))
    .find((file) => existsSync(file) && !/"rules":\s*"bfcl"/.test(readFileSync(file, "utf8")));
  if (foreign)
    throw new UsageError(`${displayPath(foreign)} is not from an earlier import. Name another --out.`);
  try {
    for (const { name, text } of files) {
      mkdirSync(out, { recursive: true });
      // So that an interruption leaves no half of a category to be run as the whole.
      writeFileSync(join(out, `.${name}.tmp`), text);
      renameSync(join(out, `.${name}.tmp`), join(out, name));
    }
  } catch (error) {
    throw new UsageError(`Cannot write to ${displayPath(out)} (${messageOf(error)}). Name another --out.`);
  }
}

/** Writes one .jsonl file for each category, and nothing if a file cannot be read. */
export function importBfcl(path: string, out: string): BfclImport {
  const categories = findCategories(path).map((category) => {
    const { name } = category;
    const reason = whyUnsupported(category);
    return {
      name,
      ...(reason ? { records: [], dropped: [{ id: name, reason }] } : convertCategory(category)),
    };
  });
  const kept = categories.filter(({ records }) => records.length > 0);
  writeCorpus(
    out,
    kept.map(({ name, records }) => ({
      name: `${name}.jsonl`,
      text: records.map((record) => `${JSON.stringify(record)}\n`).join(""),
    })),
  );
  return {
    out: resolve(out),
    kept: Object.fromEntries(kept.map(({ name, records }) => [name, records.length])),
    dropped: categories.flatMap(({ dropped }) => dropped),
  };
}
