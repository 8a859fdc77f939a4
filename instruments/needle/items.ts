import { z } from "zod";
import { UsageError } from "../../src/base/errors.ts";
import { fingerprint } from "../../src/base/hash.ts";
import { percent } from "../../src/report/format.ts";
import type { Item } from "../../src/run/instrument.ts";
import { wholeNumber, wholeNumbers } from "../number-options.ts";
import { MOST_NEEDLES, planHaystack, positionOf, promptFor, writeHaystack } from "./haystack.ts";

export const options = z.object({
  depths: wholeNumbers(500, 10_000_000, [1000, 16_000, 64_000]).describe(
    "The lengths of the whole prompt, in tokens [1000,16000,64000]",
  ),
  needles: wholeNumber(1, MOST_NEEDLES)
    .default(3)
    .describe("Plain needles in each haystack, from its start to its end [3]"),
});
export type Options = z.infer<typeof options>;

/** One question, by its `index` in the plan. Its haystack is written only when it is asked. */
export type Needle = Item & { depth: number; needles: number; index: number };

/** Stands for all the text that the generator writes, in a run's hashes. */
export function specimen(): string[] {
  const plan = planHaystack("specimen", MOST_NEEDLES);
  return [promptFor(writeHaystack(plan, 4000), { text: "" }), ...plan.questions.map(({ text }) => text)];
}

/** The groups of each question on a haystack, in the plan's order. */
export function questionsOf(needles: number): Item["groups"][] {
  return [
    ...Array.from({ length: needles }, (_, index) => ({
      kind: "plain",
      position: percent(positionOf(index, needles)),
    })),
    { kind: "two-hop" },
    { kind: "absent" },
  ];
}

export function listNeedles(from: string | undefined, { depths, needles }: Options): Needle[] {
  if (from) throw new UsageError("needle writes its own haystacks. Leave out --from.");
  // The facts and the question take up to half of this.
  const least = 200 + 100 * needles;
  const tooShort = depths.find((depth) => depth < least);
  if (tooShort) {
    throw new UsageError(
      `A depth of ${tooShort} tokens is too short for ${needles} needles. ` +
        `Give --depths of ${least} or more, or fewer --needles.`,
    );
  }
  const text = fingerprint(specimen());
  return depths.flatMap((depth) =>
    questionsOf(needles).map((groups, index) => {
      const id = `${depth}-${groups.position ? `at-${Number.parseInt(groups.position, 10)}` : groups.kind}`;
      const hash = fingerprint([text, depth, needles, index]);
      return {
        id,
        askedHash: hash,
        hash,
        groups: { depth: String(depth), ...groups },
        depth,
        needles,
        index,
      };
    }),
  );
}
