import { stripVTControlCharacters } from "node:util";
import { redactSecrets } from "../base/secrets.ts";
import { printable } from "../base/text.ts";

/** How the user invokes bench, for the commands that messages suggest. */
export const PROGRAM_NAME = process.env.npm_lifecycle_event === "start" ? "npm start --" : "bench";

/** Strips colour codes unless `stream` is a colour terminal. */
export function print(text: string, stream: NodeJS.WriteStream = process.stdout): void {
  const output = stream.isTTY && stream.hasColors() ? text : stripVTControlCharacters(text);
  stream.write(`${redactSecrets(output)}\n`);
}

export function log(line: string): void {
  process.stderr.write(`${printable(redactSecrets(line))}\n`);
}

export function printJson(value: unknown): void {
  // JSON leaves these control characters raw, and a terminal would obey them.
  const escaped = (character: string) => `\\u00${character.charCodeAt(0).toString(16)}`;
  process.stdout.write(
    `${JSON.stringify(redactSecrets(value), null, 2).replace(/[\u007f-\u009f]/g, escaped)}\n`,
  );
}
