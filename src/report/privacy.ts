import { win32 } from "node:path";
import type { Header } from "../run/records.ts";

/**
 * True if any file of the user's went into the run's prompts or grading: items, tools, a roster or a rubric.
 * Such files are stored as absolute paths, and a bundled set is stored by its name.
 */
export function usesPrivateFiles({ settings, options, regrades = [] }: Header): boolean {
  const regradeFiles = regrades.flatMap(({ from }) => from ?? []);
  // win32 accepts both forms of path, and a run may come from another system.
  return [settings.from, ...Object.values(options), ...regradeFiles].some(
    (value) => typeof value === "string" && win32.isAbsolute(value),
  );
}

/** Whether the page may hold this run's prompts, replies, patches, test output and error texts. */
export function mayIncludeContent(header: Header, includeTranscripts: boolean): boolean {
  return includeTranscripts || !usesPrivateFiles(header);
}
