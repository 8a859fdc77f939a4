import { posix } from "node:path";
import { parse } from "@ast-grep/napi";
import { filterTree, isSameEntry, overlay, textFile } from "../../base/tree.ts";
import { layerOf } from "../../task/layer.ts";
import type { Dropped } from "../candidate.ts";
import { isComment, kindOf, type Node } from "../mutate/syntax.ts";
import { textOf } from "../project/manifests.ts";
import type { Parts } from "./split.ts";

const TEST_ATTRIBUTE = /#\[(?:\w+::)*(?:test|rstest)\b/g;
const TESTS_ONLY = /^#\[cfg\((?:all\()?test\b/;

const countTests = (text: string) => text.match(TEST_ATTRIBUTE)?.length ?? 0;

/** A source file less its test modules and test functions, and those as a file of their own. */
function separate(text: string): { code: string; tests: string } {
  const found: { start: number; end: number; body?: string }[] = [];
  let above: Node[] = [];
  for (const node of parse("rust", text).root().children()) {
    if (kindOf(node) === "attribute_item" || (isComment(node) && !/^\/[/*]!/.test(node.text()))) {
      above.push(node);
      continue;
    }
    const attributes = above.filter((each) => !isComment(each)).map((each) => each.text());
    const isModule = kindOf(node) === "mod_item" && attributes.some((each) => TESTS_ONLY.test(each));
    const body = isModule ? node.field("body")?.text().slice(1, -1) : undefined;
    if (countTests(body ?? attributes.join()) > 0) {
      const [start, end] = [(above[0] ?? node).range().start.index, node.range().end.index];
      found.push({ start, end, body: attributes.join() === "#[cfg(test)]" ? body : undefined });
    }
    above = [];
  }
  const code = found.reduceRight((rest, { start, end }) => rest.slice(0, start) + rest.slice(end), text);
  const only = found.length === 1 ? found[0]?.body : undefined;
  const items = ["use super::*;", ...found.map(({ start, end }) => text.slice(start, end))];
  // The file lies one folder further down.
  const tests = (only ?? items.join("\n\n")).replace(/\binclude(_str|_bytes)?!\("/g, "$&../");
  return { code: `${code.trimEnd()}\n`, tests: `${tests.replace(/^\n+/, "").trimEnd()}\n` };
}

/**
 * Rust keeps unit tests in the file that the model must edit, where hidden ones cannot be laid on.
 * So those that the commit changes move to `<file>/tests.rs`, in the starter as well.
 */
export function hideInlineTests({ starter, reference, hidden }: Parts): Parts | Dropped {
  const [visible, fix, graded] = [new Map(), new Map(reference), new Map(hidden)];
  for (const [path, entry] of filterTree(
    reference,
    (path, { kind }) => path.endsWith(".rs") && kind !== "link",
  )) {
    const [before, after] = [separate(textOf(starter, path)), separate(textOf(reference, path))];
    if (countTests(after.code) > countTests(before.code))
      return { dropped: "its tests cannot be told from its fix", detail: path };
    if (before.tests === after.tests) continue;
    const withText = (text: string) => ({ ...entry, bytes: Buffer.from(text) });
    // Nothing would lead the model to declare them in a file that it creates.
    if (!starter.has(path)) {
      fix.set(path, withText(after.code));
      continue;
    }
    const route = `${posix.basename(path, ".rs")}/tests.rs`;
    const testPath = posix.join(posix.dirname(path), route);
    if (starter.has(testPath) || hidden.has(testPath))
      return { dropped: "its tests cannot be told from its fix", detail: testPath };
    const declaration = `\n#[cfg(test)]\n#[path = ${JSON.stringify(route)}]\nmod tests;\n`;
    visible.set(path, withText(before.code + declaration)).set(testPath, textFile(before.tests));
    fix.set(path, withText(after.code + declaration));
    graded.set(testPath, textFile(after.tests));
  }
  const changes = filterTree(fix, (path, entry) => !isSameEntry(visible.get(path), entry));
  return {
    starter: overlay(starter, visible),
    reference: layerOf(changes, reference.deleted ?? []),
    hidden: layerOf(graded, hidden.deleted ?? []),
  };
}
