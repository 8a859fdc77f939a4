import { existsSync, readFileSync, statSync } from "node:fs";
import { parse as parseDotenv } from "dotenv";
import { messageOf } from "../base/errors.ts";
import { listSome } from "../base/text.ts";
import { readUserText } from "../base/user-files.ts";
import { KEY_VARIABLES } from "../run/settings.ts";
import { FLAGS } from "./flags.ts";

const MAX_BYTES = 2 ** 20;

export const OWN_VARIABLES = [
  ...Object.values(FLAGS).flatMap(({ variable }) => variable ?? []),
  ...KEY_VARIABLES,
];

export type EnvFile = {
  path: string;
  variables: Map<string, string>;
  /** Why the file supplies no settings. A variable that `api_key_env` names is still read from it. */
  ignoreReason?: string;
};

/** The file of --env-file. The user chose it, so other names are allowed, and ours count in any letter case. */
export function readSelectedEnvFile(path: string): EnvFile {
  const entries = Object.entries(parseDotenv(readUserText(path, MAX_BYTES)));
  const upperCaseEntries = entries.map(([name, value]) => [name.toUpperCase(), value] as const);
  return { path, variables: new Map([...upperCaseEntries, ...entries]) };
}

function getIgnoreReason(text: string, variables: Map<string, string>): string | undefined {
  const foreignNames = [...variables.keys()].filter((name) => !OWN_VARIABLES.includes(name));
  if (foreignNames.length > 0) return `bench has no variable ${listSome(foreignNames, 1)}`;
  if (variables.size === 1 && variables.has("API_KEY"))
    return "it has only API_KEY, which may be another program's";
  if (text.includes("\0") || variables.values().some((value) => value.includes("\ufffd")))
    return "it is not UTF-8 text";
  return undefined;
}

/** The .env of the current directory, which may belong to another program. Never throws. */
export function readDefaultEnvFile(path: string): EnvFile {
  const ignoreFile = (ignoreReason?: string): EnvFile => ({ path, variables: new Map(), ignoreReason });
  if (!existsSync(path)) return ignoreFile();
  try {
    const stats = statSync(path);
    if (!stats.isFile()) return ignoreFile("it is not a regular file");
    if (stats.size > MAX_BYTES) return ignoreFile(`it is over ${MAX_BYTES / 2 ** 20} MB`);
    // Not a strict decode: an invalid byte in a comment must not hide the variables.
    const text = new TextDecoder().decode(readFileSync(path));
    const variables = new Map(Object.entries(parseDotenv(text)));
    return { path, variables, ignoreReason: getIgnoreReason(text, variables) };
  } catch (error) {
    return ignoreFile(messageOf(error));
  }
}
