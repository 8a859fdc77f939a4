import { expect, test } from "vitest";
import { textFile } from "../../base/tree.ts";
import { hideInlineTests } from "./rust-tests.ts";

const DECLARATION = '\n#[cfg(test)]\n#[path = "a/tests.rs"]\nmod tests;\n';
const module = (name: string) => `\n#[cfg(test)]\nmod tests {\n#[test]\nfn ${name}() { "}é"; }\n}\n`;

function hide(before: string | undefined, after: string) {
  const tree = (text?: string) => new Map(text ? [["src/a.rs", textFile(text)]] : []);
  const parts = hideInlineTests({ starter: tree(before), reference: tree(after), hidden: tree() });
  const texts = (files) =>
    Object.fromEntries([...files].map(([path, { bytes }]) => [path, bytes.toString()]));
  return parts.dropped ?? Object.values(parts).map(texts);
}

test("tests that the commit changes move to a file of their own", () => {
  expect(hide(`// é\nfn bug() {}\n${module("old")}`, `// é\nfn fix() {}\n${module("new")}`)).toEqual([
    { "src/a.rs": `// é\nfn bug() {}\n${DECLARATION}`, "src/a/tests.rs": '#[test]\nfn old() { "}é"; }\n' },
    { "src/a.rs": `// é\nfn fix() {}\n${DECLARATION}` },
    { "src/a/tests.rs": '#[test]\nfn new() { "}é"; }\n' },
  ]);
});

test("so do tests that stand in no module", () => {
  const [, reference, hidden] = hide(
    "fn bug() {}\n",
    '#[test]\nfn a() { include_str!("x"); }\nfn fix() {}\n',
  );
  expect([reference, hidden]).toEqual([
    { "src/a.rs": `\nfn fix() {}\n${DECLARATION}` },
    { "src/a/tests.rs": 'use super::*;\n\n#[test]\nfn a() { include_str!("../x"); }\n' },
  ]);
});

test("tests that stay as they were are not moved, and a change to tests alone is no fix", () => {
  expect(hide(`fn bug() {}${module("old")}`, `fn fix() {}${module("old")}`)[2]).toEqual({});
  expect(hide(`fn a() {}${module("old")}`, `fn a() {}${module("new")}`)[1]).toEqual({});
});

test("no test is required that the model would have to write", () => {
  expect(hide(undefined, `fn fix() {}${module("new")}`)).toEqual([{}, { "src/a.rs": "fn fix() {}\n" }, {}]);
  expect(hide("mod b {}", `mod b { ${module("new")} }`)).toBe("its tests cannot be told from its fix");
});
