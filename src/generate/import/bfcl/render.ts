import { displayPath } from "../../../base/paths.ts";
import { oneLine, plural, shellQuote } from "../../../base/text.ts";
import { sum } from "../../../stats/estimate.ts";
import type { BfclImport } from "./index.ts";

export function renderCorpus({ out, kept, dropped }: BfclImport, programName: string): string {
  const directory = displayPath(out);
  const total = sum(Object.values(kept));
  return [
    `Kept ${plural(total, "item")} in ${oneLine(directory)}${total > 0 ? ":" : "."}`,
    ...Object.entries(kept).map(([name, count]) => `${String(count).padStart(6)}  ${name}`),
    dropped.length > 0 && "Left out:",
    ...dropped.map(({ id, reason, detail }) => `  ${oneLine([id, reason, detail ?? []].flat().join(": "))}`),
    total > 0 &&
      `Run them with: ${programName} intent-router run --from ${shellQuote(directory)} --context 16384`,
  ]
    .filter(Boolean)
    .join("\n");
}
