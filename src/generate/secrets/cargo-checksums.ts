import { z } from "zod";
import { sha256 } from "../../base/hash.ts";
import { parseJson } from "../../base/text.ts";
import { type Entry, type Tree, textFile } from "../../base/tree.ts";

const CHECKSUM_FILE = /(?<=^|\/)\.cargo-checksum\.json$/;
const checksumsSchema = z.looseObject({ files: z.record(z.string(), z.string()) });

export const isChecksumPath = (path: string) => CHECKSUM_FILE.test(path);

/** Cargo refuses a vendored crate if a file is missing or differs from its checksum. Updates those in `filtered`. */
export function updateCargoChecksums(original: Tree, filtered: Map<string, Entry>): void {
  for (const [path, entry] of filtered) {
    const checksums = isChecksumPath(path) && checksumsSchema.safeParse(parseJson(`${entry.bytes}`)).data;
    if (!checksums) continue;
    const directory = path.replace(CHECKSUM_FILE, "");
    const changedNames = Object.keys(checksums.files).filter(
      (name) => filtered.get(directory + name) !== original.get(directory + name),
    );
    for (const name of changedNames) {
      const file = filtered.get(directory + name);
      if (file) checksums.files[name] = sha256(file.bytes);
      else delete checksums.files[name];
    }
    if (changedNames.length > 0) filtered.set(path, textFile(JSON.stringify(checksums)));
  }
}
