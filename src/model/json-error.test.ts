import * as fc from "fast-check";
import { expect, test } from "vitest";
import { parseJson } from "../base/text.ts";
import { findJsonError } from "./json-error.ts";

// § marks the expected position.
test.each([
  ['{"a": "x§\ny"}', "raw line break. Write it as \\n"],
  ['{"a": "§\tx"}', "raw tab. Write it as \\t"],
  ['{"a": "§\\d+"}', "\\d is not a JSON escape sequence"],
  ['{"a": "say "§hi""}', 'found `hi`. Inside a string, write a double quote as \\"'],
  ["{§'a': 1}", "expected a key in double quotes, but found `'`"],
  ['{"a" §= 1}', "expected `:`"],
  ['{"a": §True}', "expected a JSON value, but found `True`"],
  ['{"a": §`x`}', "found a backtick. A string requires double quotes"],
  ['{"a": 1 §// last line\n}', "does not allow comments"],
  ['{"a": 1, §/* b */ "b": 2}', "does not allow comments"],
  ['{"a": [1§, ]}', "a trailing comma precedes `]`"],
  ['{"a": {"b": 1}§', "A closing `}` is missing"],
  ['{"a": {"b": "c"\n}\n§```', "found a code fence. A closing `}` is missing"],
  ['{"a": ["b"\n\n§This reads it.', "A closing `]` is missing"],
  ['{"a": "x§', 'no closing "'],
  ['{"a": 1}§}', "expected the end of the JSON"],
])("%j reports %j", (marked, message) => {
  expect(findJsonError(marked.replace("§", ""))).toEqual({
    index: marked.indexOf("§"),
    message: expect.stringContaining(message),
  });
});

test("an error is found exactly when JSON.parse fails", async () => {
  const insertion = fc.constantFrom("", ...'"\\{}[],:\n\t -.0eu\u00a0');
  const property = fc.property(fc.json(), fc.nat(), fc.nat(2), insertion, (json, offset, count, inserted) => {
    const index = offset % json.length;
    const text = json.slice(0, index) + inserted + json.slice(index + count);
    expect(findJsonError(text) === undefined).toBe(parseJson(text) !== undefined);
  });
  await fc.assert(property, { numRuns: 3000 });
});
