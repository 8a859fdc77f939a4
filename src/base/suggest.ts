import { distance } from "fastest-levenshtein";

/** ` Did you mean …?` if one of the names is a few slips from what was typed, and otherwise nothing. */
export function didYouMean(typed: string, names: readonly string[]): string {
  let [nearest, least] = ["", Math.min(3, Math.floor(typed.length / 3) + 1) + 1];
  for (const name of names) {
    const slips = distance(typed.toLowerCase(), name.toLowerCase());
    if (slips < least && name !== typed) [nearest, least] = [name, slips];
  }
  return nearest && ` Did you mean ${nearest}?`;
}
