import { UsageError } from "../base/errors.ts";
import { displayPath } from "../base/paths.ts";
import { latestRuns } from "../decide/board.ts";
import type { Measured } from "../decide/measured.ts";
import { destinationOf, writeReport } from "./destination.ts";
import { type Digest, digestOf } from "./digest.ts";
import { usesPrivateFiles } from "./privacy.ts";

/** Each imports its libraries only when it is asked for. */
const FORMATS: Record<string, (digest: Digest, includeTranscripts: boolean) => Promise<Iterable<string>>> = {
  html: async (digest, includeTranscripts) =>
    (await import("./html/index.ts")).renderHtml(digest, includeTranscripts),
  markdown: async (digest) => [(await import("./markdown.ts")).renderMarkdown(digest)],
  csv: async (digest) => (await import("./csv.ts")).renderCsv(digest),
};

/** Every destination is checked before any is written. */
export function resolveReportFiles(paths: Partial<Record<string, string>>) {
  const files = Object.entries(FORMATS).flatMap(([format, render]) => {
    const path = paths[format];
    return path === undefined ? [] : { format, render, file: destinationOf(`--${format}`, path) };
  });
  if (new Set(files.map(({ file }) => file)).size < files.length)
    throw new UsageError("Two reports would go to one file. Give each a name of its own.");
  return files;
}

export async function writeReportFiles(
  files: ReturnType<typeof resolveReportFiles>,
  runs: Measured[],
  { isLedger, includeTranscripts }: { isLedger: boolean; includeTranscripts: boolean },
  log: (line: string) => void,
): Promise<void> {
  // Unless runs are named, a model that was run again is not ranked against itself, and the older run is the incumbent.
  const digest = isLedger ? digestOf(runs.toReversed(), latestRuns(runs)) : digestOf(runs, runs);
  const privacyNote = includeTranscripts
    ? ". It holds the transcripts and source of your own tasks."
    : ". It omits the transcripts and source of your own tasks. To add them, pass --include-transcripts.";
  const hasPrivateRuns = runs.some(({ header }) => usesPrivateFiles(header));
  for (const { format, render, file } of files) {
    await writeReport(file, await render(digest, includeTranscripts));
    log(`Wrote ${displayPath(file)}${format === "html" && hasPrivateRuns ? privacyNote : ""}`);
  }
}
