import { join } from "node:path";
import glob from "fast-glob";
import { z } from "zod";
import { UsageError } from "./errors.ts";
import { isObject } from "./is-object.ts";
import { displayPath, isFolder } from "./paths.ts";
import { parseJson } from "./text.ts";
import { parseInput, readUserText } from "./user-files.ts";

/** A value with the file and line that it came from. */
export type Located<T> = T & { source: string };

/** The file itself, or those in the folder that have this extension, by name. */
export function dataFiles(path: string, extension: string): string[] {
  if (!isFolder(path)) return [path];
  const names = glob.sync(`*.${extension}`, { cwd: path, caseSensitiveMatch: false }).sort();
  if (names.length === 0)
    throw new UsageError(`${displayPath(path)} holds no .${extension} file. Check --from.`);
  return names.map((name) => join(path, name));
}

export function refuseDuplicateIds(items: Located<{ id: string }>[]): void {
  const sources = new Map<string, string>();
  for (const { id, source } of items) {
    const first = sources.get(id);
    if (first) throw new UsageError(`${source}: the id "${id}" is used already, at ${first}. Rename one.`);
    sources.set(id, source);
  }
}

/** Spells each key as the schema does, whatever its letter case. Keys that the schema leaves free stay as written. */
function withSchemaKeys(schema: z.core.$ZodType, data: unknown): unknown {
  if (schema instanceof z.ZodOptional || schema instanceof z.ZodNullable || schema instanceof z.ZodDefault)
    return withSchemaKeys(schema.unwrap(), data);
  if (schema instanceof z.ZodPipe) return withSchemaKeys(schema.in, data);
  if (schema instanceof z.ZodUnion)
    return schema.options.reduce((value, option) => withSchemaKeys(option, value), data);
  if (Array.isArray(data))
    return schema instanceof z.ZodArray ? data.map((each) => withSchemaKeys(schema.element, each)) : data;
  if (!(schema instanceof z.ZodObject) || !isObject(data)) return data;
  const fields = Object.entries<z.ZodType>(schema.shape);
  const entries = Object.entries(data).map(([key, value]) => {
    const [name, field] = fields.find(([name]) => name.toLowerCase() === key.toLowerCase()) ?? [key];
    return field && (name === key || !(name in data)) ? [name, withSchemaKeys(field, value)] : [key, value];
  });
  return Object.fromEntries(entries);
}

const NOT_DATA = /^\s*($|#|\/\/|```)/;

/** One record a line, from a file or a folder of them. Blank lines, comments, code fences and a title on top are passed over. */
export function readRecords<T extends { id: string }>(path: string, schema: z.ZodType<T>): Located<T>[] {
  const records = dataFiles(path, "jsonl").flatMap((file) => {
    const lines = readUserText(file).split("\n");
    const firstRecord = lines.findIndex((line) => /[{}]/.test(line) && !NOT_DATA.test(line));
    if (firstRecord < 0)
      throw new UsageError(`${displayPath(file)} holds no items. Write one JSON object a line.`);
    return lines.flatMap((line, index) => {
      if (index < firstRecord || NOT_DATA.test(line)) return [];
      const source = `${displayPath(file)}:${index + 1}`;
      const data = parseJson(line.trim());
      if (data === undefined)
        throw new UsageError(`${source} is not valid JSON. Write one whole object on each line.`);
      return { ...parseInput(schema, withSchemaKeys(schema, data), source), source };
    });
  });
  refuseDuplicateIds(records);
  return records;
}
