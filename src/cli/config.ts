import { UsageError } from "../base/errors.ts";
import { registerSecret, registerSettingSecrets } from "../base/secrets.ts";
import { parseInput } from "../base/user-files.ts";
import type { Settings } from "../run/settings.ts";
import { DEFAULT_OUTPUT_DIRECTORY, KEY_VARIABLES } from "../run/settings.ts";
import { type EnvFile, OWN_VARIABLES, readDefaultEnvFile, readSelectedEnvFile } from "./env-file.ts";
import { ALL_FLAGS, type Arguments, FLAGS, readFlag } from "./flags.ts";
import { log } from "./output.ts";

export type Config = {
  /** Only what the user set. Defaults, or a resumed run's settings, go beneath it. */
  given: Partial<Settings>;
  secret(name: string): string | undefined;
  /** For `api_key_env`: as `secret`, but also from a .env that is otherwise ignored. */
  getNamedSecret(name: string): string | undefined;
  /** The env file that is in effect, with the variables that were taken from it. */
  envFile?: { path: string; variableNames: string[] };
  out: string;
  json: boolean;
};

type Variable = { value: string; source: string };

/** An empty variable counts as unset, as in a freshly copied .env. */
function readVariable(name: string, env: NodeJS.ProcessEnv, file?: EnvFile): Variable | undefined {
  const envValue = env[name]?.trim();
  if (envValue) return { value: envValue, source: name };
  const fileValue = file?.variables.get(name)?.trim();
  return file && fileValue ? { value: fileValue, source: `${name} in ${file.path}` } : undefined;
}

function parseSecret(variable: Variable | undefined): string | undefined {
  if (variable && /[^\x20-\x7e]/.test(variable.value)) {
    throw new UsageError(
      `${variable.source} has a character that no key has, such as a curly quote. Paste it again.`,
    );
  }
  registerSecret(variable?.value);
  return variable?.value;
}

/** A flag beats the environment, which beats the env file: that of --env-file, or else `defaultEnvPath` if it is ours. */
export function readConfig(argv: Arguments, env = process.env, defaultEnvPath = ".env"): Config {
  const selectedPath = readFlag(argv, "envFile")?.value;
  if (selectedPath === "") throw new UsageError("--env-file is empty. Give it a file, or leave it out.");
  const file = selectedPath ? readSelectedEnvFile(selectedPath) : readDefaultEnvFile(defaultEnvPath);
  if (file.ignoreReason)
    log(`${file.path} was not used: ${file.ignoreReason}. To use it, pass --env-file ${file.path}`);
  const activeFile = file.ignoreReason ? undefined : file;
  // Commands that send no key may still print a stored run that holds one.
  for (const name of KEY_VARIABLES) registerSecret(readVariable(name, env, activeFile)?.value);

  const overriddenVariables = new Set<string | undefined>();
  const values = ALL_FLAGS.flatMap((name) => {
    const flag = FLAGS[name];
    const argument = readFlag(argv, name, flag.isList);
    if (argument) overriddenVariables.add(flag.variable);
    const found = argument ?? (flag.variable && readVariable(flag.variable, env, activeFile));
    if (!found) return [];
    // A key cannot be located reliably in malformed JSON, so that value is not quoted.
    const subject = name === "extraBody" ? found.source : `${found.source} is "${found.value}", but it`;
    return [[name, parseInput(flag.parser, found.value, subject, " ")]];
  });
  const { out = DEFAULT_OUTPUT_DIRECTORY, endpoint: endpoints, ...given } = Object.fromEntries(values);
  // All are set, so that they replace those of a resumed run.
  if (endpoints) {
    Object.assign(given, {
      endpoint: endpoints[0],
      endpoints: endpoints.length > 1 ? endpoints : undefined,
      isEndpointProbed: undefined,
    });
  }
  if (Array.isArray(argv.ids) && argv.ids.length > 0) given.ids = argv.ids.map(String);
  registerSettingSecrets(given);
  const variableNames = OWN_VARIABLES.filter(
    (name) =>
      !overriddenVariables.has(name) && !readVariable(name, env) && readVariable(name, {}, activeFile),
  );
  return {
    given,
    secret: (name) => parseSecret(readVariable(name, env, activeFile)),
    getNamedSecret: (name) => parseSecret(readVariable(name, env, file)),
    envFile: variableNames.length > 0 ? { path: file.path, variableNames } : undefined,
    out,
    json: argv.json === true,
  };
}
