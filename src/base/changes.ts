import { fingerprint } from "./hash.ts";

const show = (value: unknown) => (value === undefined ? "unset" : JSON.stringify(value));

/** A sentence for each name whose value differs. `word` gets both values ready to print. */
export function describeChanges(
  before: Record<string, unknown>,
  after: Record<string, unknown>,
  word: (name: string, before: string, after: string) => string,
): string[] {
  return Object.keys({ ...before, ...after })
    .filter((name) => fingerprint(before[name]) !== fingerprint(after[name]))
    .map((name) => word(name, show(before[name]), show(after[name])));
}
