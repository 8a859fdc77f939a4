import type { Header } from "./records.ts";

/** The causes that mean a limit cut the model short, each with the setting behind it. */
const LIMITS = {
  max_tokens: ({ settings }: Header) => `the token cap (--max-tokens ${settings.maxTokens})`,
  max_turns: ({ settings }: Header) => `the turn limit (--max-turns ${settings.maxTurns})`,
  timeout: ({ settings }: Header) => `the time limit (--http-timeout ${settings.httpTimeout})`,
  context_overflow: ({ deployment: { window } }: Header) =>
    `the context window (${window ? `--context ${window}` : "--context"}, and the server's own setting)`,
};

export function isLimit(cause: string | undefined): cause is keyof typeof LIMITS {
  return Object.hasOwn(LIMITS, cause ?? "");
}

export function describeLimit(cause: keyof typeof LIMITS, header: Header): string {
  return LIMITS[cause](header);
}
