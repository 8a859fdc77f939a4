import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { z } from "zod";
import { textField, wordField } from "../../src/answer/fields.ts";
import { NONE } from "../../src/answer/read.ts";
import { isFolder, packageRoot } from "../../src/base/paths.ts";
import { readUserYaml } from "../../src/base/user-files.ts";

export const BUNDLED = join(packageRoot, "tasks/router");
const FILE_NAME = "roster.yaml";

const workerSchema = z.strictObject({
  name: wordField
    .regex(/^[a-z][\w.:-]{0,60}[a-z\d]$/, { error: "must be one word of two or more characters" })
    .refine((name) => name !== NONE, { error: `"${NONE}" is the answer for no worker. Choose another name` }),
  location: wordField.pipe(z.enum(["local", "cloud"])),
  description: textField,
});

const rosterSchema = z.strictObject({
  rules: textField,
  workers: z
    .array(workerSchema)
    .min(2)
    .refine((workers) => new Set(workers.map(({ name }) => name)).size === workers.length, {
      error: "two have the same name. Rename one",
    }),
});
export type Roster = z.infer<typeof rosterSchema>;

/** The roster that was named, else the one beside the items, else the bundled one. */
export function readRoster(items: string, named: string | undefined): Roster {
  const folder = isFolder(items) ? items : dirname(items);
  const beside = join(folder, FILE_NAME);
  return readUserYaml(named ?? (existsSync(beside) ? beside : join(BUNDLED, FILE_NAME)), rosterSchema);
}

export function workerNames({ workers }: Roster): string[] {
  return workers.map(({ name }) => name);
}

export function isCloud({ workers }: Roster, worker: string): boolean {
  return workers.some(({ name, location }) => name === worker && location === "cloud");
}

export function describeRoster({ rules, workers }: Roster): string {
  const lines = workers.map(({ name, location, description }) => `- ${name} (${location}): ${description}`);
  return `You dispatch work to these workers.\n\n${lines.join("\n")}\n\n${rules}`;
}
