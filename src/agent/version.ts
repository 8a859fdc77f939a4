/** Raise `version` for any change to the loop's prompts, tools or messages. version.test.ts enforces that. */
export const BUILTIN_AGENT = { name: "builtin", version: 2 };
