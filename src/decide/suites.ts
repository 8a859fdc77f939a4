import { basename } from "node:path";
import { groupBy } from "../base/group-by.ts";
import { fingerprint } from "../base/hash.ts";
import type { Header } from "../run/records.ts";
import { listSettings } from "../run/settings.ts";
import type { Measured } from "./measured.ts";

/** Runs that met the very same items, keys, judge and prompts. Only their scores may stand side by side. */
export type SuiteVersion = {
  instrument: string;
  /** The instrument, and the user's items if they are not the bundled ones. */
  name: string;
  version: string;
  /** Newest first. */
  runs: [Measured, ...Measured[]];
};

export const newestFirst = (a: Measured, b: Measured) => b.header.startedAt.localeCompare(a.header.startedAt);

/** A model as one server ran it, in any instrument. Its window is left out, since bench sets that for each instrument where it can. */
export function getModelKey({ label, hardware, deployment, settings }: Header): string {
  const { server, model, identity } = deployment;
  const sampling = listSettings(({ affects }) => affects === "replies").map(([name]) => settings[name]);
  return fingerprint([label, hardware, server, model, identity, sampling]);
}

/** Each contender has its own row in a table. */
export function getContenderKey(header: Header): string {
  return fingerprint([getModelKey(header), header.agent]);
}

/**
 * Up to release 0.2.0, `instrumentPromptsHash` also covered the built-in loop's texts and the parse errors.
 * Each current hash maps to the one that the same instrument prompts had then, so that the suite version is kept.
 */
const LEGACY_PROMPTS_HASHES = new Map([
  ["c057f5b6b2250ae5", "e2aa9ba6ff0a4504"], // agentic-fix
  ["f1717ec9dbd0858c", "feea5e074ab97c58"], // agentic-build and agentic-multitask
  ["28d4a07e2543c11a", "d108b2468a343490"], // coding-suite
]);

function versionKey({ header, items, judges }: Measured): string {
  const versions = [...items.values()].map(({ id, version }) => `${id} ${version}`).sort();
  const promptsHash = header.instrumentPromptsHash ?? header.promptsHash;
  const prompts = LEGACY_PROMPTS_HASHES.get(promptsHash) ?? promptsHash;
  return fingerprint([header.instrument, versions, judges.map(({ hash }) => hash), prompts]);
}

/** By name, and the one that was begun last first. */
export function suiteVersions(all: Measured[]): SuiteVersion[] {
  const versions = groupBy(all.toSorted(newestFirst), versionKey).map(([key, runs]) => {
    const { instrument, settings, startedAt } = (runs.at(-1) as Measured).header;
    const name = settings.from ? `${instrument} on ${basename(settings.from)}` : instrument;
    return {
      startedAt,
      suite: { instrument, name, version: key.slice(0, 8), runs: runs as SuiteVersion["runs"] },
    };
  });
  return versions
    .sort((a, b) => a.suite.name.localeCompare(b.suite.name) || b.startedAt.localeCompare(a.startedAt))
    .map(({ suite }) => suite);
}
