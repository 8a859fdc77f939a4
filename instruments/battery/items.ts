import { realpathSync } from "node:fs";
import { join } from "node:path";
import { UsageError } from "../../src/base/errors.ts";
import { fingerprint } from "../../src/base/hash.ts";
import { dataFiles, refuseDuplicateIds } from "../../src/base/json-lines.ts";
import { displayPath, isFolder, packageRoot } from "../../src/base/paths.ts";
import { firstSpellings } from "../../src/base/spelling.ts";
import { readUserText } from "../../src/base/user-files.ts";
import type { Item } from "../../src/run/instrument.ts";
import { JUDGE_PROMPTS } from "./judge-prompt.ts";
import { type Entry, noItemsIn, parseBattery } from "./markdown.ts";
import type { Options } from "./options.ts";

export const BUNDLED = join(packageRoot, "tasks/battery");

/** A file, or a folder of them. Its hash covers its items, and not their order, its layout or its title. */
export type Battery = { file: string; hash: string };

/** Its hash covers bench's own instructions to the judge too. */
export type Rubric = { text: string; hash: string };

export type Question = Item & Entry & { battery: Battery; folder?: Battery; rubric: Rubric };

function readRubric(file = join(BUNDLED, "rubric.md")): Rubric {
  // A difference that nobody can see must not make it another judge.
  const text = readUserText(file)
    .normalize()
    .replaceAll("\u00a0", " ")
    .replace(/[ \t]+$/gm, "")
    .trim();
  if (!text) throw new UsageError(`${displayPath(file)} is empty. Say there what earns 0 to 10.`);
  return { text, hash: fingerprint([JUDGE_PROMPTS, text]) };
}

const contentOf = ({ id, axis, prompt, expected }: Entry) => [id, axis.toLowerCase(), prompt, expected];

function batteryOf(path: string, entries: Entry[]): Battery {
  const hash = fingerprint(entries.map((entry) => fingerprint(contentOf(entry))).sort());
  return { file: realpathSync(path), hash };
}

/** In a folder, a file with no items, such as a README, is passed over. */
export function readQuestions(from: string | undefined, options: Options): Question[] {
  const path = from ?? join(BUNDLED, "starter-v1.md");
  const [rubric, spell] = [readRubric(options.rubric), firstSpellings()];
  const questions = dataFiles(path, "md").flatMap((file) => {
    const entries = parseBattery(readUserText(file), displayPath(file));
    const battery = batteryOf(file, entries);
    return entries.map((entry) => ({
      ...entry,
      askedHash: fingerprint(entry.prompt),
      // Under another judge it is another test.
      hash: fingerprint([contentOf(entry), rubric.hash, options.judgeModel, options.judgeSeed]),
      groups: { axis: spell(entry.axis) },
      battery,
      rubric,
    }));
  });
  if (questions.length === 0) throw noItemsIn(displayPath(path));
  refuseDuplicateIds(questions);
  if (!isFolder(path)) return questions;
  const folder = batteryOf(path, questions);
  return questions.map((question) => ({ ...question, folder }));
}
