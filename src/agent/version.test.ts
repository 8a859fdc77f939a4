import { globSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { parseAst } from "vitest/node";
import { fingerprint } from "../base/hash.ts";
import { packageRoot } from "../base/paths.ts";
import { MAX_LINE_CHARACTERS, MAX_RESULT_CHARACTERS } from "./tool.ts";
import { TOOL_SPECS } from "./toolbox.ts";
import { BUILTIN_AGENT } from "./version.ts";

/** Add an entry for each new version. Never change the entry of a released version. */
const HASH_BY_VERSION = { 2: "662afe2d858d618a" };

const SOURCE_PATTERNS = ["src/agent/**/*.ts", "src/model/tool-formats/*.ts", "src/model/*-error.ts"];

/** The string literals with a space in them. Identifiers, comments and import paths are not among them. */
function extractTexts(node): string[] {
  if (!node || typeof node !== "object") return [];
  const text = node.type === "TemplateElement" ? node.value.raw : node.type === "Literal" && node.value;
  if (typeof text === "string") return text.includes(" ") ? [text] : [];
  return Object.values(node).flatMap(extractTexts);
}

test("a change to the loop's prompts, tools or messages requires a new version", () => {
  const texts = globSync(SOURCE_PATTERNS, { cwd: packageRoot })
    .filter((path) => !path.endsWith(".test.ts"))
    .flatMap((path) => extractTexts(parseAst(readFileSync(join(packageRoot, path), "utf8"), { lang: "ts" })));
  expect(texts).toContain("No matches.");

  const hash = fingerprint([texts.sort(), TOOL_SPECS, MAX_RESULT_CHARACTERS, MAX_LINE_CHARACTERS]);
  expect(hash, "Raise BUILTIN_AGENT.version, and add this hash to HASH_BY_VERSION").toBe(
    HASH_BY_VERSION[BUILTIN_AGENT.version],
  );
});
