import { basename, dirname, join } from "node:path";
import glob from "fast-glob";
import { UsageError } from "../../../base/errors.ts";
import { displayPath, isFolder } from "../../../base/paths.ts";

const FILE_NAME = /^BFCL_v\d+_(\w+)\.jsonl?$/i;
const ANSWERS = "possible_answer";

export type Category = { name: string; questions: string; answers: string };

const UNSUPPORTED: [RegExp, string][] = [
  [/java/, "its values are Java or JavaScript source text"],
  [/^(multi_turn|memory|web_search)/, "it takes several turns, with tools that run"],
  [/^format_sensitivity$/, "it repeats other categories in other prompt formats"],
];
const SUPPORTED = /^(live_)?(simple(_python)?|multiple|parallel|parallel_multiple|(ir)?relevance)$/;

export function whyUnsupported({ name }: Category): string | undefined {
  if (SUPPORTED.test(name)) return undefined;
  return UNSUPPORTED.find(([pattern]) => pattern.test(name))?.[1] ?? "its rules are not known";
}

/** The files of questions under a folder, or the one that is named. */
export function findCategories(path: string): Category[] {
  const ignore = [`**/${ANSWERS}`, "**/{unused_datasets,node_modules,result,score}"];
  const options = { cwd: path, deep: 5, caseSensitiveMatch: false, followSymbolicLinks: false, ignore };
  const files = isFolder(path) ? glob.sync("**/BFCL_v*", options).map((file) => join(path, file)) : [path];
  const categories = files.sort().flatMap((questions) => {
    const name = FILE_NAME.exec(basename(questions))?.[1]?.toLowerCase();
    return name ? { name, questions, answers: join(dirname(questions), ANSWERS, basename(questions)) } : [];
  });
  if (categories.length === 0) {
    throw new UsageError(
      `${displayPath(path)} neither is nor holds a file named like BFCL_v4_multiple.json. ` +
        "Name a checkout of ShishirPatil/gorilla, or BFCL's data folder.",
    );
  }
  for (const category of categories) {
    const twin = categories.find(({ name }) => name === category.name);
    if (!twin || twin === category) continue;
    throw new UsageError(
      `${displayPath(twin.questions)} and ${displayPath(category.questions)} are the same category. Name a folder that holds one.`,
    );
  }
  return categories;
}
