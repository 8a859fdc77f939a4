import { dirname, resolve } from "node:path";
import { z } from "zod";
import { INSTRUMENT_NAMES, loadInstrument } from "../../instruments/registry.ts";
import { UsageError } from "../base/errors.ts";
import { displayPath } from "../base/paths.ts";
import { registerCommandSecrets, registerSettingSecrets } from "../base/secrets.ts";
import { didYouMean } from "../base/suggest.ts";
import { kebabCase } from "../base/text.ts";
import { parseInput, readUserYaml } from "../base/user-files.ts";
import { resolveItemsPath, textParser } from "../run/flag-parsers.ts";
import { listSettings, SETTINGS, type Settings } from "../run/settings.ts";
import type { Contender, StartCommand, SuiteChoice } from "./plan.ts";

function getParsers(...[filter]: Parameters<typeof listSettings>): Record<string, z.ZodType> {
  return Object.fromEntries(
    listSettings(filter).flatMap(([name, { flag }]) => (flag ? [[name, flag.parser]] : [])),
  );
}

/** `concurrency` depends on the contender's server. Other settings are shared, so that scores are comparable. */
const CONTENDER_PARSERS = getParsers(
  ({ scope, affects }, name) => (scope === "model" && affects) || name === "concurrency",
);
/** One `seed` applies to the whole sweep. */
const SUITE_PARSERS = getParsers(({ scope }, name) => scope === "selection" && name !== "seed");

const snakeCase = (name: string) => kebabCase(name).replaceAll("-", "_");

/** Converts a YAML value to the text of the equivalent flag. */
function toFlagText(value: unknown): string {
  return typeof value === "object" && !Array.isArray(value) ? JSON.stringify(value) : String(value).trim();
}

/** Resolves `text` against `directory` if `schema` parses a path, and otherwise returns it unchanged. */
export function resolvePathValue(schema: z.ZodType, text: string, directory: string): string {
  if (schema === SETTINGS.from.flag.parser && text) return resolveItemsPath(text, directory);
  return schema.safeParse(text).data === resolve(text) ? resolve(directory, text) : text;
}

/** Reads a mapping by the schemas of flags. max_tokens, max-tokens and Max_Tokens are one key, and a blank one is unset. */
function readMapping(data: unknown, schemas: Record<string, z.ZodType>, where: string, directory: string) {
  const mapping = parseInput(
    z.record(z.string(), z.unknown(), { error: "must be keys with values" }),
    data ?? {},
    where,
    " ",
  );
  const normalizeKey = (key: string) => key.toLowerCase().replace(/[-_ ]/g, "");
  const values: Record<string, unknown> = {};
  for (const [key, value] of Object.entries(mapping)) {
    const [name, schema] =
      Object.entries(schemas).find(([each]) => normalizeKey(each) === normalizeKey(key)) ?? [];
    if (!name || !schema) {
      const keys = Object.keys(schemas).map(snakeCase);
      throw new UsageError(
        `${where}: unknown key "${key}".${didYouMean(key, keys)} The keys are ${keys.join(", ")}.`,
      );
    }
    if (name in values) throw new UsageError(`${where} has ${snakeCase(name)} twice. Keep one.`);
    if (value !== null)
      values[name] = parseInput(
        schema,
        resolvePathValue(schema, toFlagText(value), directory),
        `${where}: ${key}`,
        " ",
      );
  }
  registerSettingSecrets(values);
  return values;
}

const HOST_KEYS = { model: textParser, endpoint: textParser, start: textParser };
const variableName = z.string().regex(/^[A-Z_][A-Z\d_]*$/, {
  error: "must be the name of a variable in capitals, such as LAB_KEY, and never the key itself",
});

function parseStartCommand(
  command: string | undefined,
  endpoint: unknown,
  where: string,
  cwd: string,
): StartCommand | undefined {
  if (command) registerCommandSecrets(command);
  if (command && !endpoint)
    throw new UsageError(`${where} has a start and no endpoint. Add the address that it will serve.`);
  return command ? { command, cwd } : undefined;
}

function readContender(data: unknown, where: string, directory: string): Contender {
  const keys = { name: textParser, ...HOST_KEYS, apiKeyEnv: variableName, ...CONTENDER_PARSERS };
  const mapping = readMapping(typeof data === "string" ? { model: data } : data, keys, where, directory);
  const { name, start, apiKeyEnv, ...settings } = mapping as Partial<
    Settings & Record<keyof typeof keys, string>
  >;
  const contenderName = name ?? settings.model;
  if (!contenderName) throw new UsageError(`${where} has neither a name nor a model. Add one.`);
  return {
    name: contenderName,
    settings: { ...settings, label: name },
    start: parseStartCommand(start, settings.endpoint, where, directory),
    keyVariable: apiKeyEnv,
  };
}

async function readSuite(
  [key, data]: [string, unknown],
  file: string,
  directory: string,
): Promise<SuiteChoice> {
  const name = key.toLowerCase();
  if (!INSTRUMENT_NAMES.includes(name))
    throw new UsageError(
      `${file}: there is no instrument "${key}".${didYouMean(key, INSTRUMENT_NAMES)} The instruments are ${INSTRUMENT_NAMES.join(", ")}.`,
    );
  const own: Record<string, z.ZodType> = (await loadInstrument(name)).options.shape;
  const values = Object.entries(
    readMapping(data, { ...SUITE_PARSERS, ...own }, `${file}: ${name}`, directory),
  );
  const pickValues = (isOwn: boolean) => Object.fromEntries(values.filter(([each]) => each in own === isOwn));
  return { name, instrument: name, settings: pickValues(false), options: pickValues(true) };
}

const fileSchema = z.strictObject(
  {
    contenders: z
      .array(z.unknown(), { error: "must be a list, with a dash before each" })
      .min(1, { error: "must not be empty" }),
    instruments: z
      .union([z.array(z.string()), z.record(z.string(), z.unknown())], {
        error: "must be a list of names, or each name with a colon and its settings",
      })
      .default([]),
    judge: z.unknown().optional(),
  },
  {
    error: ({ code }) =>
      code === "invalid_type" ? 'must have the line "contenders:" above its list' : undefined,
  },
);

export type ContendersFile = {
  contenders: Contender[];
  suites: SuiteChoice[];
  judge: { model?: string; endpoint?: string; start?: StartCommand };
};

/** Relative paths and start commands are resolved from the file's directory. */
export async function readContendersFile(path: string): Promise<ContendersFile> {
  const [file, directory] = [displayPath(path), dirname(path)];
  const data = readUserYaml(path, fileSchema);
  const suiteEntries = Array.isArray(data.instruments)
    ? data.instruments.map((name): [string, unknown] => [name, {}])
    : Object.entries(data.instruments);
  const where = `${file}: judge`;
  const judgeData = typeof data.judge === "string" ? { model: data.judge } : data.judge;
  const { model, endpoint, start } = readMapping(judgeData, HOST_KEYS, where, directory) as Record<
    string,
    string | undefined
  >;
  if (data.judge && !model) throw new UsageError(`${where} has no model. Add one.`);
  return {
    contenders: data.contenders.map((each, index) =>
      readContender(each, `${file}: contender ${index + 1}`, directory),
    ),
    suites: await Promise.all(suiteEntries.map((entry) => readSuite(entry, file, directory))),
    judge: { model, endpoint, start: parseStartCommand(start, endpoint, where, directory) },
  };
}
