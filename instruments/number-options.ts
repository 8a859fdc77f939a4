import { z } from "zod";

const isWithin = (least: number, most: number) => (text: string) =>
  /^\d+$/.test(text) && Number(text) >= least && Number(text) <= most;

/** Takes the text of a flag, or the number that was read from it. */
export function wholeNumber(least: number, most: number) {
  return z.coerce
    .string()
    .refine(isWithin(least, most), { error: `must be a whole number from ${least} to ${most}` })
    .transform(Number);
}

/** A list with commas between, read in rising order with no repeats. */
export function wholeNumbers(least: number, most: number, usual: number[]) {
  const error = `must be whole numbers from ${least} to ${most} with commas between, such as ${usual.join(",")}`;
  return z
    .string()
    .transform((text) => text.split(",").map((part) => part.trim()))
    .refine((parts) => parts.every(isWithin(least, most)), { error })
    .transform((parts) => [...new Set(parts.map(Number))].sort((a, b) => a - b))
    .default(usual);
}
