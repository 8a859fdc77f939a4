import { appendCanaries, FIND_SOURCES, FIND_TESTS, javascript } from "../javascript.ts";
import type { ToolchainDefinition } from "../toolchain.ts";
import { parseNodeReport } from "./report.ts";

// Unlike `import` and `require`, getBuiltinModule works in both kinds of module.
const FALSE_ASSERTIONS = `["node:assert", "node:assert/strict"].flatMap((name) =>
  ["ok", "equal", "strictEqual", "deepEqual", "deepStrictEqual", "match", "throws"]
    .map((method) => () => process.getBuiltinModule(name)[method](0, 1)))`;

export default {
  ...javascript,
  version: "node --version",
  // Syntax only: tsx runs code whose types are wrong, so a model may never have been shown them.
  build: `${FIND_SOURCES} | xargs -0r esbuild --log-level=error --loader:.js=jsx \
    --entry-names='[dir]/[name]-[hash]' --outdir="$(mktemp -d)"`,
  // One file at a time, so that tests which share a port or a database do not depend on the number of cores.
  test: `${FIND_TESTS} | xargs -0r node --import /opt/bench/node_modules/tsx/dist/loader.mjs \
    --test --test-concurrency=1 --test-reporter=/opt/bench/reporter.mjs`,
  parseReport: parseNodeReport,
  addCanaries: appendCanaries('process.getBuiltinModule("node:test").test', FALSE_ASSERTIONS),
} satisfies ToolchainDefinition;
