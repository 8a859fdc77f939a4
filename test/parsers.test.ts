import * as fc from "fast-check";
import { expect, test } from "vitest";
import { COMMON_TOKENS, fill, framesOf, PARSERS } from "./rig/parsers.ts";

const DEEP = ["[".repeat(10_000) + "]".repeat(10_000), `${'{"a":'.repeat(10_000)}1${"}".repeat(10_000)}`];

test.each(PARSERS)("$name: any text is read, or refused with the parser's own error", async (parser) => {
  const piece = fc.oneof(
    { weight: 5, arbitrary: fc.constantFrom(...parser.tokens) },
    { weight: 3, arbitrary: fc.constantFrom(...COMMON_TOKENS) },
    fc.string({ unit: "binary", maxLength: 3 }),
  );
  const text = fc.array(piece, { maxLength: 40, size: "max" }).map((pieces) => pieces.join(""));
  const property = fc.property(fc.constantFrom(...framesOf(parser)), text, async (frame, inner) => {
    try {
      await parser.parse(fill(frame, inner));
    } catch (error) {
      if (!parser.error || !(error instanceof parser.error)) throw error;
      expect(error.message).toMatch(/\w+ \w+ \w+/);
    }
  });
  const examples = framesOf(parser).flatMap((frame) => DEEP.map((inner) => [frame, inner]));
  await fc.assert(property, { seed: 1, numRuns: 300, examples });
});
