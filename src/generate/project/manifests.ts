import { readFileSync } from "node:fs";
import { parse as parseToml } from "smol-toml";
import { parse as parseYaml } from "yaml";
import type { z } from "zod";
import { messageOf, UsageError } from "../../base/errors.ts";
import { type Tree, textFile } from "../../base/tree.ts";
import { parseInput } from "../../base/user-files.ts";

/** Without a BOM and with LF line ends. A file that is missing is empty. */
export function textOf(files: Tree, path: string): string {
  const entry = files.get(path);
  if (!entry || entry.kind === "link") return "";
  // In Windows PowerShell, `pip freeze > requirements.txt` writes UTF-16.
  const encoding = entry.bytes[0] === 0xff && entry.bytes[1] === 0xfe ? "utf-16le" : "utf-8";
  return new TextDecoder(encoding).decode(entry.bytes).replace(/\r\n?/g, "\n");
}

/** A JSON, YAML or TOML file. One that is missing sets nothing. */
export function readManifest<T>(files: Tree, path: string, schema: z.ZodType<T>): T {
  const parse: (text: string) => unknown = path.endsWith(".json")
    ? JSON.parse
    : /\.ya?ml$/.test(path)
      ? parseYaml
      : parseToml;
  const text = textOf(files, path);
  let data: unknown;
  try {
    data = text.trim() ? parse(text) : undefined;
  } catch (error) {
    throw new UsageError(`Cannot read ${path}: ${messageOf(error).split("\n")[0]}. Correct the file.`, {
      cause: error,
    });
  }
  return parseInput(schema, data ?? {}, path);
}

/** For the search for projects, which a template's or an example's broken manifest must not end. */
export function skimManifest<T>(files: Tree, path: string, schema: z.ZodType<T>): T {
  try {
    return readManifest(files, path, schema);
  } catch {
    return schema.parse({});
  }
}

/** Those of the paths that exist, with LF line ends, so that every checkout gives one hash. */
export function copiesOf(files: Tree, paths: string[]): Tree {
  return new Map(
    paths.filter((path) => files.has(path)).map((path) => [path, textFile(textOf(files, path))]),
  );
}

/** One of the scripts that generated toolchains are made of. */
export function script(name: string): string {
  return readFileSync(new URL(`scripts/${name}`, import.meta.url), "utf8");
}
