import type { Range } from "./token-formats.ts";

const PREFIX_LENGTH = 8;

/**
 * Returns a search for all of `values`, each of at least PREFIX_LENGTH characters. The longest match at an offset wins.
 * It indexes them by prefix, since a pattern of many or long alternatives is slow, or too large for V8 to compile.
 */
export function createValueFinder(values: string[]): (text: string) => Range[] {
  if (values.length === 0) return () => [];
  const valueSet = new Set(values);
  const lengthsByPrefix = new Map<string, Set<number>>();
  for (const value of values.toSorted((a, b) => b.length - a.length))
    lengthsByPrefix.getOrInsert(value.slice(0, PREFIX_LENGTH), new Set()).add(value.length);
  const firstPairs = new Set(values.map((value) => RegExp.escape(value.slice(0, 2))));
  const candidates = new RegExp(`(?=${[...firstPairs].join("|")})`, "g");

  return (text) => {
    const ranges: Range[] = [];
    for (const { index } of text.matchAll(candidates)) {
      if (index < (ranges.at(-1)?.[1] ?? 0)) continue;
      const length = lengthsByPrefix
        .get(text.slice(index, index + PREFIX_LENGTH))
        ?.values()
        .find((candidate) => valueSet.has(text.slice(index, index + candidate)));
      if (length) ranges.push([index, Math.min(index + length, text.length)]);
    }
    return ranges;
  };
}
