// The one secret filter of all generators. It runs before tests and validation, so those see what the task will hold.
import { sha256 } from "../../base/hash.ts";
import { type Entry, filterTree, type Tree } from "../../base/tree.ts";
import { removeUrlLogins } from "../../base/url-login.ts";
import { isChecksumPath, updateCargoChecksums } from "./cargo-checksums.ts";
import {
  isCredentialFile,
  isCredentialPath,
  isSettingsPath,
  listCredentialValues,
  removeLoginSettings,
} from "./credential-files.ts";
import { findSecretRanges, isDistinctive, REDACTED } from "./detect.ts";
import { decodeFile } from "./encoding.ts";
import { excludeIdentifiers, isSourcePath } from "./source-code.ts";
import type { Range } from "./token-formats.ts";
import { createValueFinder } from "./value-finder.ts";

/** What was done to each path that held a credential. */
export type SecretFindings = Map<string, "omitted" | "redacted">;

const MIN_TOKEN_LENGTH = 20;

/**
 * A token keeps its prefix and length, and equal tokens stay equal, so most tests that use one still pass.
 * A short password gets no hash, which a dictionary attack could reverse.
 */
function createReplacement(secret: string): string {
  if (secret.length < MIN_TOKEN_LENGTH) return REDACTED;
  const prefix = /^(?:[a-z]{2,6}[_-](?:(?:live|test|pat)_)?|A[KS]IA)/.exec(secret)?.[0] ?? "";
  return `${prefix}${REDACTED}${sha256(secret).slice(0, 4)}`.padEnd(secret.length, "0");
}

/** `ranges` are sorted and disjoint. */
function redactRanges(text: string, ranges: Range[]): string {
  const parts = ranges.map(
    ([start, end], index) =>
      text.slice(ranges[index - 1]?.[1] ?? 0, start) + createReplacement(text.slice(start, end)),
  );
  return parts.join("") + text.slice(ranges.at(-1)?.[1] ?? 0);
}

/** Redacts the credentials in prose or program output. */
export const redactText = (text: string) => redactRanges(text, findSecretRanges(text, true));

/** `entry` is absent if the file is omitted. `secrets` are the values to redact in other files too. */
type FileScan = { entry?: Entry; secrets: string[] };

function scanFile(path: string, entry: Entry): FileScan {
  if (entry.kind === "link") return { entry: isCredentialPath(path) ? undefined : entry, secrets: [] };
  if (isChecksumPath(path)) return { entry, secrets: [] };
  const { text, encode } = decodeFile(entry.bytes);
  const ranges = findSecretRanges(text, !!encode && !isSourcePath(path));
  const secrets = ranges.map((range) => text.slice(...range)).filter(isDistinctive);
  if (isCredentialFile(path, text)) return { secrets: [...secrets, ...listCredentialValues(text)] };
  if (ranges.length === 0) return { entry, secrets };
  return { entry: encode && { kind: entry.kind, bytes: encode(redactRanges(text, ranges)) }, secrets };
}

/** Neighbouring commits share most entries, so each is scanned once. */
const scanCache = new WeakMap<Entry, Map<string, FileScan>>();

function getFileScan(path: string, entry: Entry): FileScan {
  return scanCache
    .getOrInsertComputed(entry, () => new Map())
    .getOrInsertComputed(path, () => scanFile(path, entry));
}

export type SecretFilter = {
  /** Omits credential files and redacts the rest. `tree` is one of those that the filter was created for. */
  filterFiles(tree: Tree): Tree;
  /** For text about those trees, such as a commit message. */
  redactText(text: string): string;
  /** Of all calls to `filterFiles`. */
  findings: SecretFindings;
};

/** A credential that is found in any of `trees` is replaced alike in all, so that their differences stay true. */
export function createSecretFilter(...trees: Tree[]): SecretFilter {
  const secrets = trees.flatMap((tree) =>
    [...tree].flatMap(([path, entry]) => getFileScan(path, entry).secrets),
  );
  const findValueRanges = createValueFinder(secrets);
  const findings: SecretFindings = new Map();

  function filterFile(path: string, original: Entry): Entry | undefined {
    const { entry } = getFileScan(path, original);
    if (!entry || entry.kind === "link" || secrets.length === 0) return entry;
    const { text, encode } = decodeFile(entry.bytes);
    const matches = findValueRanges(text);
    const ranges = isSourcePath(path) ? excludeIdentifiers(text, matches) : matches;
    if (ranges.length === 0) return entry;
    return encode && { kind: entry.kind, bytes: encode(redactRanges(text, ranges)) };
  }

  function filterFiles(tree: Tree): Tree {
    const filtered = new Map<string, Entry>();
    for (const [path, original] of tree) {
      const entry = filterFile(path, original);
      if (entry) filtered.set(path, entry);
      if (entry !== original) findings.set(path, entry ? "redacted" : "omitted");
    }
    updateCargoChecksums(tree, filtered);
    return filtered;
  }

  const redactValues = (text: string) => redactRanges(text, findValueRanges(text));
  return { filterFiles, redactText: (text) => redactValues(redactText(text)), findings };
}

/** A project in a subdirectory may repeat a value that these files set elsewhere in its `repository`. */
export function selectCredentialFiles(repository: Tree): Tree {
  return filterTree(repository, (path) => isCredentialPath(path) || isSettingsPath(path));
}

export function filterSecrets(
  tree: Tree,
  ...relatedTrees: Tree[]
): { files: Tree; findings: SecretFindings } {
  const { filterFiles, findings } = createSecretFilter(tree, ...relatedTrees);
  return { files: filterFiles(tree), findings };
}

/**
 * For the files that a toolchain's set-up installs from. It needs their registry settings, and a redacted login
 * would override the host's. So logins are removed first.
 */
export function filterManifests(manifests: Tree): Tree {
  const withoutLogins = [...manifests].map(([path, entry]): [string, Entry] => {
    const { text, encode } = decodeFile(entry.bytes);
    if (!encode) return [path, entry];
    const anonymous = removeUrlLogins(text);
    return [
      path,
      { ...entry, bytes: encode(isSettingsPath(path) ? removeLoginSettings(anonymous) : anonymous) },
    ];
  });
  return filterSecrets(new Map(withoutLogins)).files;
}
