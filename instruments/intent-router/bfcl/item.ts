import { z } from "zod";
import { textField } from "../../../src/answer/fields.ts";
import { UsageError } from "../../../src/base/errors.ts";
import { fingerprint } from "../../../src/base/hash.ts";
import type { Located } from "../../../src/base/json-lines.ts";
import { listSome } from "../../../src/base/text.ts";
import { createEmptyReply, type Message } from "../../../src/model/chat.ts";
import type { Item } from "../../../src/run/instrument.ts";
import { namesOf, toolSchema } from "../tools.ts";

/** Each argument has a list of accepted values, in which "" means that it may be left out. */
const callSchema = z.strictObject({ tool: textField, args: z.record(z.string(), z.array(z.unknown())) });
export type AcceptedCall = z.infer<typeof callSchema>;

export const messagesSchema = z
  .array(
    z.object({
      role: textField.toLowerCase().pipe(z.enum(["system", "user", "assistant"])),
      content: z.string(),
    }),
  )
  .min(1, { error: "is empty" });

/** A line of a corpus that brings its own messages and tools, and is marked by BFCL's rules. */
export const bfclRecordSchema = z.object({
  id: textField,
  rules: z.literal(["bfcl", "BFCL"]),
  bucket: textField,
  messages: messagesSchema,
  tools: z.array(toolSchema),
  /** The calls to make, in any order. An empty list asks for none. */
  calls: z.union([z.array(callSchema), z.literal("any")], {
    error: 'must be "any" or a list of {"tool", "args"}, with a list of accepted values for each argument',
  }),
});
export type BfclRecord = z.infer<typeof bfclRecordSchema>;
export type BfclItem = Item & Located<BfclRecord>;

export function toBfclItem(record: Located<BfclRecord>): BfclItem {
  const { source, bucket, messages, tools, calls } = record;
  const stray = calls === "any" ? undefined : calls.find(({ tool }) => !namesOf(tools).includes(tool));
  if (stray) {
    throw new UsageError(
      `${source}: the tool "${stray.tool}" is not among the item's own (${listSome(namesOf(tools), 20)}). Correct the name.`,
    );
  }
  const askedHash = fingerprint([messages, tools]);
  return { ...record, askedHash, hash: fingerprint([askedHash, calls]), groups: { bucket } };
}

export function conversationOf({ messages }: BfclRecord): Message[] {
  return messages.map(({ role, content }) =>
    role === "assistant" ? { ...createEmptyReply("stop"), role, content } : { role, content },
  );
}
