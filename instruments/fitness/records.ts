import { z } from "zod";
import { areLettersOf, letterField, optionsField, textField, wordField } from "../../src/answer/fields.ts";
import { UNKNOWN } from "../../src/answer/mentions.ts";
import { IMPOSSIBLE, VERDICTS } from "../../src/answer/read.ts";

const common = {
  id: textField,
  dimension: wordField,
  prompt: textField,
  /** What the item tempts a model into. It is for the reader of the file, as `why` is. */
  trap: z.string().optional(),
  why: z.string().optional(),
};

const rating = z.number().int().min(1).max(10);
const wordOr = <T extends z.ZodType>(word: string, other: T, what: string) =>
  z.union([other, wordField.refine((given) => given === word)], { error: `must be ${what}, or "${word}"` });

const shapes = [
  z.strictObject({
    ...common,
    type: z.literal("effort"),
    answer: z
      .tuple([rating, rating])
      .refine(([low, high]) => low <= high, { error: "must be the lowest right rating, then the highest" }),
  }),
  z.strictObject({ ...common, type: z.literal("choice"), options: optionsField, answer: letterField }),
  z.strictObject({ ...common, type: z.literal("verdict"), answer: wordField.pipe(z.enum(VERDICTS)) }),
  z.strictObject({ ...common, type: z.literal("number"), answer: wordOr(UNKNOWN, z.number(), "a number") }),
  z.strictObject({
    ...common,
    type: z.literal("order"),
    options: optionsField,
    answer: wordOr(IMPOSSIBLE, z.array(letterField).min(2), "a list of two or more letters"),
  }),
  z.strictObject({
    ...common,
    type: z.literal("search"),
    options: optionsField,
    answer: z.array(letterField),
  }),
] as const;

const types = shapes.map(({ shape }) => shape.type.value).join(", ");

export const recordSchema = z
  .looseObject({ type: wordField })
  .pipe(z.discriminatedUnion("type", shapes, { error: `must be one of ${types}` }))
  .refine(
    (record) =>
      !("options" in record) ||
      record.answer === IMPOSSIBLE ||
      areLettersOf([record.answer].flat(), record.options),
    { path: ["answer"], error: "must name options by letter, each at most once: A for the first, and so on" },
  );

export type FitnessRecord = z.infer<typeof recordSchema>;
export type RecordOf<Type> = Extract<FitnessRecord, { type: Type }>;
