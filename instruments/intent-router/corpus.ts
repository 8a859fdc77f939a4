import { join } from "node:path";
import { z } from "zod";
import { textField } from "../../src/answer/fields.ts";
import { UsageError } from "../../src/base/errors.ts";
import { fingerprint } from "../../src/base/hash.ts";
import { readRecords } from "../../src/base/json-lines.ts";
import { firstSpellings } from "../../src/base/spelling.ts";
import { listSome } from "../../src/base/text.ts";
import type { ToolSpec } from "../../src/model/chat.ts";
import type { Item } from "../../src/run/instrument.ts";
import { type BfclItem, bfclRecordSchema, toBfclItem } from "./bfcl/item.ts";
import { BUNDLED, namesOf, parametersOf } from "./tools.ts";

const args = z
  .record(z.string(), z.unknown())
  .nullish()
  .transform((given) => given ?? {});

// The answers are strict: a mistyped "args" would otherwise give every call full marks.
const recordSchema = z.object({
  id: textField,
  rules: z.undefined().optional(),
  bucket: textField,
  difficulty: textField,
  prompt: textField,
  expected: z.strictObject({ tool: textField.nullable(), args }),
  alternative: z.strictObject({ tool: textField.nullable(), args }).nullish(),
});

const lineSchema = z.discriminatedUnion("rules", [recordSchema, bfclRecordSchema], {
  error: ({ code }) => (code === "invalid_union" ? 'must be "bfcl", or left out' : undefined),
});

/** A null tool means that the right reply calls none. */
export type Answer = z.infer<typeof recordSchema>["expected"];

export type Intent = Item & {
  rules?: undefined;
  source: string;
  prompt: string;
  expected: Answer;
  alternative?: Answer;
  tools: readonly ToolSpec[];
};

export type Routable = Intent | BfclItem;

export function readCorpus(from: string | undefined, tools: readonly ToolSpec[]): Routable[] {
  const [offered, toolsHash, spell] = [namesOf(tools), fingerprint(tools), firstSpellings()];
  return readRecords(from ?? join(BUNDLED, "corpus.jsonl"), lineSchema).map((record) => {
    if (record.rules) return toBfclItem({ ...record, bucket: spell(record.bucket) });
    const { id, source, prompt, expected } = record;
    const alternative = record.alternative ?? undefined;
    for (const [key, answer] of Object.entries({ expected, alternative })) {
      if (!answer?.tool || offered.includes(answer.tool)) continue;
      throw new UsageError(
        `${source}: the ${key} tool "${answer.tool}" is not offered. The tools are ${listSome(offered, 20)}. ` +
          "Correct the name, write null for no tool, or give your own tools with --tools.",
      );
    }
    return {
      id,
      askedHash: fingerprint([prompt, toolsHash]),
      hash: fingerprint([prompt, toolsHash, expected, alternative]),
      groups: { bucket: spell(record.bucket), difficulty: spell(record.difficulty) },
      source,
      prompt,
      expected,
      alternative,
      tools,
    };
  });
}

/** A model can only guess the name of an argument that its tool's schema leaves out. */
export function unnamedArguments(item: Routable): string[] {
  if (item.rules) return [];
  const { source, expected, alternative, tools } = item;
  return [expected, alternative ?? []].flat().flatMap(({ tool, args }) => {
    const named = Object.keys(parametersOf(tools, tool ?? "").properties ?? {});
    const unnamed = Object.keys(args).filter((name) => !named.includes(name));
    return tool && unnamed.length > 0
      ? `${source}: the schema of ${tool} has no ${listSome(unnamed)}, so a model can only guess. Add it to the tool's properties, or correct the item.`
      : [];
  });
}
