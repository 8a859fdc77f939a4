import { appendCanaries, FIND_SOURCES, javascript } from "../javascript.ts";
import type { ToolchainDefinition } from "../toolchain.ts";
import { parseBunReport } from "./report.ts";

const FALSE_ASSERTIONS = `["toBe", "toEqual", "toStrictEqual", "toContain", "toMatch", "toMatchObject", "toThrow"]
  .map((matcher) => () => require("bun:test").expect("a")[matcher]("b"))`;

export default {
  ...javascript,
  env: { DO_NOT_TRACK: "1" },
  // bubblewrap also asks before set-up, when there is no bun yet.
  version: '[ ! -x /opt/bench/bin/bun ] || echo "bun $(bun --version)"',
  // Syntax only: bun runs code whose types are wrong, so a model may never have been shown them.
  build: `${FIND_SOURCES} | xargs -0r bun build --no-bundle --target=bun --root=. --outdir="$(mktemp -d)"`,
  test: `report=$(mktemp); bun test --reporter=junit --reporter-outfile="$report"
    status=$?; cat "$report"; exit $status`,
  parseReport: parseBunReport,
  addCanaries: appendCanaries('require("bun:test").test', FALSE_ASSERTIONS),
} satisfies ToolchainDefinition;
