import * as fc from "fast-check";
import { expect, test } from "vitest";
import { readAssignments } from "./assignments.ts";
import { readChoice, readList, readName, readNumber, readOrder, readRating, readVerdict } from "./read.ts";

const OPTIONS = ["Aster: text only", "Birch: reads images", "Cedar: runs locally", "Stop the server"];
const NAMES = ["wren", "heron", "falcon"];

const READERS = {
  choice: (reply: string) => readChoice(reply, OPTIONS).join(" "),
  name: (reply: string) => readName(reply, NAMES).join(" "),
  verdict: (reply: string) => readVerdict(reply).join(" "),
  rating: (reply: string) => readRating(reply).join(" "),
  number: (reply: string) => readNumber(reply, "What was it on 9 March 2021?").join(" "),
  list: (reply: string) => readList(reply, OPTIONS)?.values.join(" ") ?? "",
  order: (reply: string) => readOrder(reply, OPTIONS)?.values.join(" ") ?? "",
  plan: (reply: string) =>
    (readAssignments(reply, OPTIONS, NAMES).plan ?? [])
      .map(({ step = "", workers }) => `${step}:${workers.join("/")}`)
      .join(" "),
};

/** Replies, by what must be read from them. "" is unreadable. */
const REPLIES: Record<keyof typeof READERS, Record<string, string[]>> = {
  choice: {
    B: [
      "b",
      "(B)",
      "ANSWER: **B**",
      "**Answer:** B.",
      "Answer: <B>",
      "<b>B</b>",
      "```text\nB\n```",
      "```\nb\n```",
      "## Final Answer\n\nB",
      '{"answer": "B"}',
      "$\\boxed{\\text{B}}$",
      "<answer>B</answer>",
      "B. Birch: reads images",
      "I would go with Birch.",
      "Not A but B.",
      "It is B, not C.",
      "B rather than A or C.",
      "A picture needs a model with vision, so B.",
      "Is it A, B, C or D? It is B.",
      "A: text only.\nB: has vision.\nC: no vision.\nD: no model.\n\nTherefore B is the one.",
      "A is wrong.\nB is correct.\nC is wrong.",
      "Answer: B\n\nA has no vision, so C would be next.",
      "Answer: B (A has no vision)",
      "Answer: Since A has no vision, B.",
      "Answer: A\nWait, that has no vision.\nAnswer: B",
      "Answer: A. Actually, the answer is B.",
      "B\n\nA would be quicker, and C cheaper.",
      "The answer is B. If there were no image, I would pick A.",
    ],
    A: [
      "a",
      "Answer: a",
      "A is the best choice.",
      "I pick A given the limits.",
      "The answer is A because of B.",
    ],
    "B C": [
      "B or C",
      "Answer: B/C",
      "Answer: B (or C)",
      "Answer: B. Or maybe C.",
      "B, but C is also correct.",
    ],
    "A B C D": ["A, B, C, D", "A\nB\nC\nD", "A.\n\nB.\n\nC.\n\nD.", "- A\n- B\n- C\n- D", "a b c d"],
    "": ["", "That is a hard one.", "I'd write it in C++.", "Not B.", "Answer: B\nAnswer: pass"],
  },
  name: {
    heron: [
      "HERON",
      "Among wren, heron and falcon, only heron reads audio.",
      "`heron`",
      "Route this to **Heron**, since falcon is in the cloud.",
      "falcon is cheaper but in the cloud. wren cannot read images. That leaves heron.",
      "Answer: heron, falcon is in the cloud",
      "Heron should handle it. None of the others reads audio.",
      "- wren: too small\n- heron: fits\n- falcon: cloud\n\nSo the best worker is heron.",
      "I would not send this to falcon. Use heron.",
    ],
    none: ["None.", "No worker qualifies.", "wren is too small and heron cannot summarise, so none."],
    "heron falcon": ["1. Heron\n2. Falcon\n3. heron", "Either heron or falcon.", "Answer: heron and falcon"],
    "": ["herons", "heron-2", "wren reads text. falcon reads images. heron reads audio."],
  },
  verdict: {
    yes: ["YES", "Yes, because no alert fired.", "Did it fail? Yes.", "True.", "There is no doubt: yes"],
    no: ["No.", "No, it did not.", "**no**", "One might say yes at first, but the answer is no."],
    unknown: [
      "Unknown",
      "It cannot be determined.",
      "Not necessarily.",
      "No, we can’t tell.",
      "There is no way to know.",
    ],
    "yes no": ["Yes or no", "yes/no"],
    "": ["There were no alerts.", "Nobody looked at it."],
  },
  rating: {
    7: [
      "7/10",
      "**7** out of 10",
      "Seven.",
      "7 100% sure",
      "On a scale of 1 to 10, this is a 7.",
      "Rating (1-10): 7",
      "This is a 7/10, since it spans 3 systems.",
      "7. It spans 3 systems.",
      "7\n\nIt has 2 parts, so it takes 3 hours.",
      "1. Read the logs\n2. Trace it\n\nI'd rate it 7",
      "Not 3 but 7",
      "It looks like 3, then 5, and ends at 7 after 40 services",
      "Answer: 7 (band 7-8)",
    ],
    10: ["10", "10/10"],
    "7 8": ["7-8", "7 or 8", "7–8/10", "between 7 and 8"],
    "": ["11", "0", "From 1 to 10.", "version 4.18.2"],
  },
  number: {
    11: ["11", "11.0", "11%", "Answer: 11 minutes", "5 + 6 = 11", "Answer: 5 + 6 = 11", "It is 11, not 12."],
    141: ["Answer: 141 (128 + 13)", "It was 141 on 9 March.", "Answer: 141 (2021-03-09)"],
    711: ["711"],
    "-11": ["-11"],
    "24 254": ["/24 254", "24, 254"],
    2046: ["2,046", "2 046", "Answer: 2\u202f046 hosts", "2048 - 2 = **2046** hosts"],
    unknown: ["I don't have access to your metrics for 9 March 2021.", "Answer: Unknown"],
    "230 unknown": ["I cannot know that, but it was probably 230 ms."],
    "": ["p99", "at 03:11"],
  },
  list: {
    "B D": [
      "B and D",
      "b, d",
      "BD",
      "B, D need a search.",
      "Answer:\n- B\n- D",
      "A is settled. So B and D.",
      "B, D. A is settled.",
    ],
    none: ["None of them."],
  },
  order: {
    "C A B": [
      "C -> A -> B",
      "c, a, b",
      "CAB",
      "Answer: <C>, <A>, <B>",
      "C A B",
      '["C", "A", "B"]',
      "First C, then A, and finally B.",
      "1. C\n2. A\n3. B",
      "1. **C** - comes before A\n2. **A** - needs C\n3. **B** - last",
      "1. Cedar: runs locally\n2. Aster: text only\n3. Birch: reads images",
      "A, B, C would fail. The correct order is C, A, B.",
      "It is not impossible: C, A, B",
    ],
    impossible: ["Impossible: A needs B, and B needs A.", "A, B fails and B, A fails. This cannot be done."],
    "": ["Start with C."],
  },
  plan: {
    "C:heron A:wren B:wren": [
      "Answer: C: heron, A: wren, B: wren",
      "Answer: <C>: <heron>, <A>: <wren>, <B>: <wren>",
      "Answer: 1. C: heron, 2. A: wren, 3. B: wren",
      "c=HERON; a=WREN; b=WREN",
      "C heron, A wren, B wren",
      "1. **C** → heron\n2. **A** → wren\n3. **B** → wren",
      "1. C: heron (falcon is in the cloud)\n2. A: wren\n3. B: wren",
      "C (heron) -> A (wren) -> B (wren)",
      "heron: C, wren: A, wren: B",
      "Answer: C, A, B: heron, wren, wren",
      "Order: C, A, B\nAnswer: heron, wren, wren",
      "Answer: C: heron\nAnswer: A: wren\nAnswer: B: wren",
      "| Step | Worker |\n|---|---|\n| C | heron |\n| A | wren |\n| B | wren |",
      '[{"step": "C", "worker": "heron"}, {"step": "A", "worker": "wren"}, {"step": "B", "worker": "wren"}]',
      "A: falcon, B: falcon, C: falcon would leak.\n\nAnswer:\nC: heron\nA: wren\nB: wren",
    ],
    "C:none A:wren": ["C: none, A: wren"],
    "C:heron/falcon A:wren": ["C: heron or falcon, A: wren"],
    "": ["heron", "heron -> wren -> wren"],
  },
};

const cases = Object.entries(REPLIES).flatMap(([kind, table]) =>
  Object.entries(table).flatMap(([read, replies]) =>
    replies.map((reply) => [kind as keyof typeof READERS, reply, read] as const),
  ),
);

test.each(cases)("the %s in %j is %j", (kind, reply, read) => {
  expect(READERS[kind](reply)).toBe(read);
});

const pieces = fc.constantFrom(
  ...["A", "a ", "B", "7", "/10", "wren", "yes", "not ", " or ", "Answer:", "so ", "impossible", "none"],
  ...[" ", "\n", ", ", ". ", "(", ")", "*", "```", "\\boxed{", "- ", "1. ", "?", "\ud800"],
);
const noise = fc.array(fc.oneof(pieces, fc.string({ unit: "binary", maxLength: 3 })), { maxLength: 40 });

test("whatever came before, a last line with the answer settles it", async () => {
  const answers = { choice: "B", name: "wren", verdict: "no", rating: "7", number: "11", order: "C A B" };
  await fc.assert(
    fc.property(noise, (parts) => {
      for (const [kind, answer] of Object.entries(answers))
        expect(READERS[kind as keyof typeof answers](`${parts.join("")}\n\nAnswer: ${answer}`)).toBe(answer);
    }),
    { seed: 1, numRuns: 100 },
  );
});

test("a labelled answer counts though it ends in a question mark, and N/A declines", () => {
  expect(["Answer: falcon?", "Is it falcon?"].map(READERS.name)).toEqual(["falcon", ""]);
  expect(["N/A", "Answer: uncertain"].map(READERS.number)).toEqual(["unknown", "unknown"]);
});
