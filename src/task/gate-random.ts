import { randomInt } from "node:crypto";
import { scratchPath } from "./gate-commands.ts";

/** Drawn afresh for each grading and never seeded, so that no product can know them. */
export const random = {
  /** Lower-case letters. */
  word: (length = 10) => String.fromCharCode(...Array.from({ length }, () => randomInt(97, 123))),
  /** Both ends included. */
  integer: (least: number, most: number) => randomInt(least, most + 1),
  /** A path in the sandbox at which there is nothing yet, in a folder that exists. */
  path: (name = "data") => scratchPath(name),
};
