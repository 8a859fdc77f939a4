import * as fc from "fast-check";
import { expect, test } from "vitest";
import { replaceOnce } from "./edit.ts";

const edit = (file, before, after) => replaceOnce(Buffer.from(file), before, after).bytes.toString();

test("the replacement lands byte for byte, and no byte around it changes", async () => {
  const around = fc
    .uint8Array()
    .map((bytes) => Buffer.from(bytes.filter((byte) => byte !== 13 && byte !== 64)));
  await fc.assert(
    fc.property(around, around, fc.string({ unit: "grapheme" }), (head, tail, text) => {
      const after = `$&$$\t${text}`;
      const { bytes } = replaceOnce(Buffer.concat([head, Buffer.from("@é@"), tail]), "@é@", after);
      expect(bytes).toEqual(Buffer.concat([head, Buffer.from(after), tail]));
    }),
  );
});

test("a CRLF file takes LF text and stays CRLF", () => {
  expect(edit("a\r\nb\r\nc\r\n", "a\nb", "x\ny")).toBe("x\r\ny\r\nc\r\n");
  expect(edit("a\r\nb\r\n", "a", "x\ny")).toBe("x\r\ny\r\nb\r\n");
});

test.each([
  ["a\n", "", /empty/],
  ["x\ny\nx\n", "x", /more than once \(lines 1, 3\)/],
  ["aaa", "aa", /more than once/],
  ["a\n", "z", /not in the file.*copy the text exactly/],
  [
    "f {\n\treturn 1\n}\n",
    "    return 1",
    /Line 2 differs from it only in spaces or tabs. The file has:\n\treturn 1/,
  ],
])("in %j, %j changes nothing and says why", (file, before, message) => {
  expect(() => edit(file, before, "new")).toThrow(message);
});
