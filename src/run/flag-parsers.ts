import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { z } from "zod";
import { parseJson } from "../base/text.ts";

/** The one value of `from` that is a name and not an absolute path. */
export const BUNDLED_MUTANTS = "mutants";

/** Resolves `from` against `directory`, so that the result does not depend on the working directory. */
export function resolveItemsPath(from: string, directory: string): string {
  const path = resolve(directory, from);
  return from === BUNDLED_MUTANTS && !existsSync(path) ? from : path;
}

export function createNumberParser(min: number, max: number, kind = "whole number") {
  const error = `must be a ${kind} from ${min} to ${max}`;
  const schema = z.number({ error }).min(min, { error }).max(max, { error });
  return z
    .string()
    .transform((text) => (/^-?\d*\.?\d+$/.test(text) ? Number(text) : Number.NaN))
    .pipe(kind === "whole number" ? schema.int({ error }) : schema);
}

export const createEnumParser = (names: readonly [string, ...string[]]) =>
  z
    .string()
    .toLowerCase()
    .pipe(z.enum(names, { error: `must be one of: ${names.join(", ")}` }));

export const createListParser = (separator: RegExp) =>
  z
    .string()
    .transform((names) => names.split(separator).flatMap((name) => name.trim() || []))
    .pipe(z.array(z.string()).min(1, { error: "must not be empty" }));

export const textParser = z.string().min(1, { error: "must not be empty" });

const RESERVED_FIELDS = ["model", "messages", "tools", "stream", "n"];

export const extraBodyParser = z
  .string()
  .transform(parseJson)
  .pipe(z.record(z.string(), z.unknown(), { error: `must be a JSON object, such as '{"top_p": 0.9}'` }))
  .refine((body) => !RESERVED_FIELDS.some((field) => field in body), {
    error: `must not set ${RESERVED_FIELDS.join(", ")}`,
  })
  .refine((body) => body.max_tokens == null && body.temperature == null, {
    error: "must not set max_tokens or temperature, except to null. Use --max-tokens and --temperature",
  });
