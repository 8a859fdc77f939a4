import { z } from "zod";
import { BACKEND_NAMES } from "../../sandboxes/backends.ts";
import {
  createEnumParser,
  createListParser,
  createNumberParser,
  extraBodyParser,
  resolveItemsPath,
  textParser,
} from "./flag-parsers.ts";

export const TOOL_FORMATS = ["native", "xml", "json"] as const;

export const DEFAULT_OUTPUT_DIRECTORY = "results";

/** The variables that hold API keys. A key is never a setting, so it is never stored. */
export const KEY_VARIABLES = ["API_KEY", "JUDGE_API_KEY"];

export type Flag = {
  describe: string;
  /** Parses the text of the flag, its variable or its key in a file. */
  parser: z.ZodType;
  variable?: string;
  isSwitch?: boolean;
  /** The flag may be repeated. `parser` then receives the values joined by commas. */
  isList?: boolean;
};

type SettingDefinition = {
  /** model: which model is asked, and how. selection: which attempts are made. execution: where they run. */
  scope: "model" | "selection" | "execution";
  /**
   * What a different value can change. `compare` reports a difference in any setting that has this.
   * "replies" also identifies a contender. "replies" and "scores" must match on resume.
   */
  affects?: "replies" | "scores" | "timing";
  /** The stored value, with its default. */
  schema: z.ZodType;
  flag?: Flag;
};

/** The only declaration of each setting, in the order of run.json and of the help. */
export const SETTINGS = {
  endpoint: {
    scope: "model",
    schema: z.string().optional(),
    flag: {
      variable: "ENDPOINT",
      isList: true,
      parser: createListParser(/[\s,]/),
      describe: "The server: a chat URL, a /v1 base or host:port. Repeat it to share the run among several",
    },
  },
  /** All endpoints, if several share the run. `endpoint` is then the first. */
  endpoints: { scope: "execution", schema: z.array(z.string()).optional() },
  /** `endpoint` was found by probing ports, so no key is sent to it, even on resume. */
  isEndpointProbed: { scope: "model", schema: z.literal(true).optional() },
  model: {
    scope: "model",
    schema: z.string().optional(),
    flag: {
      variable: "MODEL",
      parser: textParser,
      describe: "The model, or control:reference or control:silent",
    },
  },
  maxTokens: {
    scope: "model",
    affects: "replies",
    schema: z.number().default(8000),
    flag: { variable: "MAX_TOKENS", parser: createNumberParser(1, 1e7), describe: "The cap on each reply" },
  },
  temperature: {
    scope: "model",
    affects: "replies",
    schema: z.number().default(0),
    flag: {
      variable: "TEMPERATURE",
      parser: createNumberParser(0, 5, "number"),
      describe: "The sampling temperature",
    },
  },
  maxTurns: {
    scope: "model",
    affects: "replies",
    schema: z.number().default(40),
    flag: {
      variable: "MAX_TURNS",
      parser: createNumberParser(1, 10_000),
      describe: "The most replies in an episode",
    },
  },
  httpTimeout: {
    scope: "model",
    affects: "scores",
    schema: z.number().default(900),
    flag: {
      variable: "HTTP_TIMEOUT",
      parser: createNumberParser(0.01, 1e6, "number"),
      describe: "Seconds for each request",
    },
  },
  noThink: {
    scope: "model",
    affects: "replies",
    schema: z.boolean().default(false),
    flag: {
      variable: "NOTHINK",
      isSwitch: true,
      parser: z.stringbool({ error: "must be 1 or 0" }),
      describe: "Switch the model's reasoning off",
    },
  },
  extraBody: {
    scope: "model",
    affects: "replies",
    schema: z.record(z.string(), z.unknown()).default({}),
    flag: { variable: "EXTRA_BODY", parser: extraBodyParser, describe: "More request fields, as JSON" },
  },
  context: {
    scope: "model",
    affects: "replies",
    schema: z.number().optional(),
    flag: {
      parser: createNumberParser(128, 1e8),
      describe: "The context window to set or check [what the work needs]",
    },
  },
  label: {
    scope: "model",
    schema: z.string().optional(),
    flag: { parser: textParser, describe: "The run's name in reports [the model and its quantisation]" },
  },
  hardware: {
    scope: "model",
    affects: "timing",
    schema: z.string().optional(),
    flag: { variable: "HARDWARE", parser: textParser, describe: "What the server runs on, for the record" },
  },
  sandbox: {
    scope: "execution",
    affects: "timing",
    schema: z.enum(BACKEND_NAMES).optional(),
    flag: {
      variable: "SANDBOX",
      parser: createEnumParser(BACKEND_NAMES),
      describe: "docker, bubblewrap or kubernetes [docker if it answers]",
    },
  },
  registry: {
    scope: "execution",
    schema: z.string().optional(),
    flag: { variable: "REGISTRY", parser: textParser, describe: "Where Kubernetes pulls the images from" },
  },
  toolFormat: {
    scope: "model",
    affects: "replies",
    schema: z.enum(TOOL_FORMATS).default("native"),
    flag: {
      parser: createEnumParser(TOOL_FORMATS),
      describe: "native, or xml or json for a server with no function calling",
    },
  },
  from: {
    scope: "selection",
    schema: z.string().optional(),
    flag: {
      parser: textParser.transform((path) => resolveItemsPath(path, ".")),
      describe: "Your own items, in place of the bundled ones",
    },
  },
  ids: { scope: "selection", schema: z.array(z.string()).default([]) },
  toolchain: {
    scope: "selection",
    schema: z.array(z.string()).optional(),
    flag: {
      parser: textParser.toLowerCase().pipe(createListParser(/,/)),
      describe: "Only the items of these toolchains, such as go,node",
    },
  },
  limit: {
    scope: "selection",
    schema: z.number().optional(),
    flag: { parser: createNumberParser(1, 1e7), describe: "A seeded sample of this many items" },
  },
  seed: {
    scope: "selection",
    affects: "scores",
    schema: z.number().default(42),
    flag: { parser: createNumberParser(0, 2 ** 31 - 1001), describe: "For the sample and for sampling" },
  },
  repeats: {
    scope: "selection",
    affects: "scores",
    schema: z.number().default(1),
    flag: { parser: createNumberParser(1, 1000), describe: "Attempts at each item" },
  },
  concurrency: {
    scope: "execution",
    affects: "timing",
    schema: z.number().default(1),
    flag: { parser: createNumberParser(1, 1024), describe: "Requests at a time, to each endpoint" },
  },
} satisfies Record<string, SettingDefinition>;

export type SettingName = keyof typeof SETTINGS;

export const settingsSchema = z.object(
  Object.fromEntries(Object.entries(SETTINGS).map(([name, { schema }]) => [name, schema])) as {
    [Name in SettingName]: (typeof SETTINGS)[Name]["schema"];
  },
);
export type Settings = z.infer<typeof settingsSchema>;

type SettingFilter = (definition: SettingDefinition, name: SettingName) => unknown;

export function listSettings(filter: SettingFilter) {
  const entries = Object.entries(SETTINGS) as [SettingName, SettingDefinition][];
  return entries.filter(([name, definition]) => filter(definition, name));
}

/** The keys of `source` that are settings and pass `filter`. An explicit undefined is kept, to override a lower layer. */
export function pickSettings(
  source: Partial<Settings>,
  filter: SettingFilter = () => true,
): Partial<Settings> {
  return Object.fromEntries(
    listSettings(filter).flatMap(([name]) => (name in source ? [[name, source[name]]] : [])),
  );
}

/** A later layer of settings that names another `endpoint` means that one alone. */
export function endpointsOf({ endpoint, endpoints }: Pick<Settings, "endpoint" | "endpoints">): string[] {
  if (!endpoint) return [];
  return endpoints?.[0] === endpoint ? endpoints : [endpoint];
}

/** False if `endpoint` was, or is yet to be, found by probing ports. Any local program may listen on such a port. */
export function isEndpointExplicit({ endpoint, isEndpointProbed }: Partial<Settings>): boolean {
  return endpoint !== undefined && !isEndpointProbed;
}
