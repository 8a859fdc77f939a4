import { UsageError } from "../base/errors.ts";
import { kebabCase } from "../base/text.ts";
import { textParser } from "../run/flag-parsers.ts";
import {
  DEFAULT_OUTPUT_DIRECTORY,
  type Flag,
  listSettings,
  type SETTINGS,
  type SettingName,
  settingsSchema,
} from "../run/settings.ts";

export type FlagName =
  | { [Name in SettingName]: (typeof SETTINGS)[Name] extends { flag: Flag } ? Name : never }[SettingName]
  | "out";

const DEFAULTS = settingsSchema.parse({});

/** The help shows a numeric default in brackets. */
const SETTING_FLAGS = Object.fromEntries(
  listSettings(({ flag }) => flag).map(([name, { flag }]) => {
    const suffix = typeof DEFAULTS[name] === "number" ? ` [${DEFAULTS[name]}]` : "";
    return [name, { ...flag, describe: flag?.describe + suffix }];
  }),
) as Record<Exclude<FlagName, "out">, Flag>;

/** The flags of `run`, by setting name. */
export const FLAGS: Record<FlagName, Flag> = {
  ...SETTING_FLAGS,
  out: { parser: textParser, describe: `Where runs are stored [${DEFAULT_OUTPUT_DIRECTORY}]` },
};

export const ALL_FLAGS = Object.keys(FLAGS) as FlagName[];

export type Arguments = Record<string, unknown>;

/** The trimmed value of the flag `name`. Throws if it is repeated with different values, unless `isList`. */
export function readFlag(argv: Arguments, name: string, isList = false) {
  const source = `--${kebabCase(name)}`;
  const given = [argv[kebabCase(name)] ?? []].flat().map((value) => String(value).trim());
  const values = new Set(isList && given.length > 1 ? [given.join(",")] : given);
  if (values.size > 1)
    throw new UsageError(`${source} is given more than once, with different values. Keep one.`);
  const [value] = values;
  return value === undefined ? undefined : { value, source };
}

/** The values of the flags `names`, by camel-case name. */
export function readFlags<Name extends string>(argv: Arguments, ...names: Name[]) {
  const entries = names.map((name) => [name, readFlag(argv, name)?.value]);
  return Object.fromEntries(entries) as Partial<Record<Name, string>>;
}

export const readList = (argv: Arguments, name: string) => [argv[name] ?? []].flat().map(String);
