import { z } from "zod";
import { LETTERS } from "./mentions.ts";

// The fields that item files share.

export const textField = z.string().trim().min(1, { error: "must not be empty" });

/** A word that counts in any letter case. */
export const wordField = textField.toLowerCase();

export const optionsField = z
  .array(textField.max(1000))
  .min(2)
  .max(LETTERS.length)
  .refine((options) => new Set(options).size === options.length, { error: "has one entry twice" });

export const letterField = textField.toUpperCase();

/** Whether these are letters of the options, none of them twice. */
export function areLettersOf(letters: readonly string[], options: readonly unknown[]): boolean {
  const offered = LETTERS.slice(0, options.length);
  return new Set(letters).size === letters.length && letters.every((letter) => offered.includes(letter));
}
