import { readFileSync, statSync } from "node:fs";
import { parse } from "yaml";
import type { z } from "zod";
import { codeOf, messageOf, UsageError } from "./errors.ts";
import { isObject } from "./is-object.ts";
import { displayPath } from "./paths.ts";

const MAX_BYTES = 64 * 2 ** 20;

/** A file that a person wrote, without its BOM and with LF line ends. */
export function readUserText(file: string, maxBytes = MAX_BYTES): string {
  try {
    if (statSync(file).size > maxBytes) throw new Error(`it is over the limit of ${maxBytes / 2 ** 20} MB`);
    return new TextDecoder("utf-8", { fatal: true }).decode(readFileSync(file)).replace(/\r\n?/g, "\n");
  } catch (error) {
    const reasons: Record<string, string> = {
      ENOENT: "it does not exist. Create it, or check the path",
      ENOTDIR: "a part of its path is a file. Check the path",
      EISDIR: "it is a folder. Name a file",
      EACCES: "you may not read it. Check its permissions",
      ERR_ENCODING_INVALID_ENCODED_DATA: "it is not UTF-8 text. Save it as UTF-8",
    };
    const reason = reasons[codeOf(error) ?? ""] ?? messageOf(error);
    throw new UsageError(`Cannot read ${displayPath(file)}: ${reason}.`, { cause: error });
  }
}

/** Top-level keys count in any letter case. */
export function readUserYaml<T>(file: string, schema: z.ZodType<T>): T {
  const text = readUserText(file, 2 ** 20);
  let data: unknown;
  try {
    data = parse(text, { logLevel: "error" }) ?? {};
  } catch (error) {
    // The parser's message goes on to quote the source line, which may hold a key.
    const reason = messageOf(error).replace(/:?\n.*/s, "");
    throw new UsageError(`${displayPath(file)} is not valid YAML: ${reason}.`, { cause: error });
  }
  if (isObject(data)) {
    const entries = Object.entries(data).map(([key, value]) => [key.toLowerCase(), value ?? undefined]);
    data = Object.fromEntries(entries);
    if (Object.keys(data as object).length < entries.length) {
      throw new UsageError(`${displayPath(file)} has one key twice, in different letter case. Keep one.`);
    }
  }
  return parseInput(schema, data, displayPath(file));
}

/** `source` says where the data came from: a file, or a file and line. */
export function parseInput<T>(schema: z.ZodType<T>, data: unknown, source: string, separator = ": "): T {
  const result = schema.safeParse(data, {
    error: (issue) => {
      if (issue.code === "invalid_type" && issue.input === undefined) return "is missing. Add it";
      if (issue.code !== "unrecognized_keys" || !issue.inst || !("shape" in issue.inst)) return undefined;
      return `unknown key "${issue.keys.join('", "')}". The keys are ${Object.keys(issue.inst.shape as object).join(", ")}`;
    },
  });
  if (result.success) return result.data;
  const problems = result.error.issues.map(({ path, message }) =>
    path.length > 0 ? `${path.join(".")}: ${message}` : message,
  );
  throw new UsageError(`${source}${separator}${[...new Set(problems)].slice(0, 5).join("; ")}.`);
}
