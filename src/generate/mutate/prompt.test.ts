import { expect, test } from "vitest";
import { textFile } from "../../base/tree.ts";
import { promptFor } from "./prompt.ts";

const sources = new Map(
  ["go", "rs", "py", "ts"].map((extension) => [`src/culprit.${extension}`, textFile("")]),
);

test.each([
  `--- FAIL: TestA (0.00s)\npanic: symptom\n[signal SIGSEGV]\n\ngoroutine 7 [running]:\np/culprit.Guilty(0xc000012345)\n\t/workspace/src/culprit.go:9 +0x1d\ncreated by testing.(*T).Run\n\t/go/testing.go:1 +0x2\n`,
  "FAILED a\nthread 'a' panicked at src/culprit.rs:9:5:\nsymptom\n",
  "____ test_a ____\nsrc/culprit.py:9: in guilty\n    return guilty[1]\n           ^^^^^^^^^\nE   IndexError: symptom\n",
  'Traceback (most recent call last):\n  File "/workspace/src/culprit.py", line 9, in guilty\n    guilty()\nKeyError: symptom\n',
  "FAILED a\nError: symptom\n    at guilty (/workspace/src/culprit.ts:9:1)\n",
  " 8 | function guilty() {\n 9 |   a.b;\n       ^\nTypeError: symptom (evaluating 'guilty.b')\n      at guilty (src/culprit.ts:9:1)\n(fail) a [1ms]\n",
  " FAIL  a.test.ts > a\nError: symptom\n ❯ guilty src/culprit.ts:9:1\n      9|   guilty();\n       |   ^\n",
  "culprit.go:9: logged\nsymptom\n",
])("the prompt gives the symptom and not the place: %#", (log) => {
  const prompt = promptFor({ failed: ["a"], logs: [log, log] }, sources);
  expect(prompt).toContain("symptom");
  expect(prompt).not.toMatch(/culprit|guilty|:9/i);
});

test("a line that differs between two runs is left out", () => {
  const prompt = promptFor({ failed: ["a"], logs: ["got 1\nat 12:00\n", "got 1\nat 12:01\n"] }, sources);
  expect(prompt).toContain("```\ngot 1\n```");
});
