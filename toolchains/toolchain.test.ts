import { join } from "node:path";
import { expect, test } from "vitest";
import { hashTree } from "../src/base/tree.ts";
import { scratchFolder } from "../test/rig/bench.ts";
import { listBundledToolchains } from "./bundled.ts";
import { loadToolchain } from "./toolchain.ts";

const definition = (fields: string) => `export default { ${fields} };\n`;
const WHOLE = 'version: "true", build: "true", test: "true", addCanaries: () => [], testFiles: ["t/*"]';
const OWN = {
  "own/toolchain.ts": definition(`${WHOLE}, parseReport: "junit"`),
  "own/Dockerfile": "FROM debian:trixie-slim\n",
  "own/setup.sh": "cd /opt/bench\ntouch ready\n",
};
const load = (files: Record<string, string>) => loadToolchain("own", scratchFolder(files));

test("a user's toolchain names the JUnit parser, and the command that builds it names its folder", async () => {
  const folder = scratchFolder(OWN);
  const { parseReport, setupCommand } = await loadToolchain("own", folder);
  expect(parseReport('<testsuite><testcase name="a"/></testsuite>').results).toEqual([
    { name: "a", status: "passed" },
  ]);
  expect(setupCommand).toBe(`bench setup ${join(folder, "own")}`);
});

test("files saved with a BOM and CRLF make the same image", async () => {
  const windows = Object.entries(OWN).map(([path, text]) => [path, `\ufeff${text.replaceAll("\n", "\r\n")}`]);
  const [clean, saved] = await Promise.all([load(OWN), load(Object.fromEntries(windows))]);
  expect(hashTree(saved.files)).toBe(hashTree(clean.files));
});

test("an extension keeps its parent's commands, variables and family", async () => {
  const python = await loadToolchain("python");
  expect(await load({ "own/toolchain.ts": definition('extends: "Python", env: { A: "1" }') })).toMatchObject({
    name: "own",
    family: "python",
    test: python.test,
    env: { ...python.env, A: "1" },
  });
});

test.each([
  ['extends: "."', /own\/toolchain.ts: extends goes in a circle \(own extends own\)/],
  ['extends: "../other"', /other\/toolchain.ts: extends goes in a circle \(own extends other extends own\)/],
  ['extends: "ruby"', /own\/toolchain.ts: extends: Unknown toolchain "ruby". Use .*python/],
  ['extends: "go", parseReport: "tap"', /own\/toolchain.ts: parseReport: must be a function, or "junit"/],
  ['extends: "go", tests: "make"', /own\/toolchain.ts: unknown key "tests"/],
  ['extends: "go", env: { "A B": "1" }', /own\/toolchain.ts: env.A B/],
  ['extends: "go", runtimes: { python: 3.10 }', /own\/toolchain.ts: runtimes.python: must be in quotes/],
  ['extends: "go", runtimes: { go: "newest" }', /own\/toolchain.ts: runtimes.go: must be a version or range/],
  [
    'extends: "go", runtimes: { ruby: "4" }',
    /own\/toolchain.ts: runtimes: must be an object whose keys are among go, node, python, rust/,
  ],
  ['extends: "go", testFiles: [""]', /own\/toolchain.ts: testFiles.0/],
  [`${WHOLE}, parseReport: "junit"`, /own has no Dockerfile/],
])("{ %s } is refused with its file and cause", async (fields, message) => {
  const files = {
    "own/toolchain.ts": definition(fields),
    "other/toolchain.ts": definition('extends: "../own"'),
  };
  await expect(load(files)).rejects.toThrow(message);
});

test.each([
  ["nothing", "", {}, { go: "1.27" }, { go: "1.27" }, true],
  ["the same version", 'runtimes: { go: "1.27" }', {}, { go: "1.27" }, { go: "1.27" }, true],
  ["another version", 'runtimes: { go: "1.26" }', {}, { go: "1.26" }, { go: "1.26" }, false],
  ["a Dockerfile", "", { "own/Dockerfile": "FROM golang:1.25" }, { go: "1.27" }, {}, false],
  [
    "a Dockerfile and a language",
    'runtimes: { node: "24" }',
    { "own/Dockerfile": "FROM golang:1.25" },
    { go: "1.27", node: "24" },
    { node: "24" },
    false,
  ],
])("an extension of go that adds %s", async (_, fields, files, runtimes, imageRuntimes, reusesParent) => {
  const toolchain = await load({ "own/toolchain.ts": definition(`extends: "go", ${fields}`), ...files });
  expect([toolchain.runtimes, toolchain.imageRuntimes, Boolean(toolchain.layer)]).toEqual([
    runtimes,
    imageRuntimes,
    reusesParent,
  ]);
});

test.each([
  ["", "true", ["go"]],
  ["", "cd web && CI=1 pnpm install\n/opt/bench/bin/pip install six", ["go", "npm", "pip"]],
  ["", "cat ~/.npmrc ~/.cargo/credentials.toml # npm ci\necho cargo build", ["go"]],
  ['registries: ["cargo"]', "npm ci", ["go", "cargo"]],
])(
  "an extension of go with { %s } and the set-up %j gets the logins of %j",
  async (fields, script, expected) => {
    const files = { "own/toolchain.ts": definition(`extends: "go", ${fields}`), "own/setup.sh": script };
    expect((await load(files)).registries).toEqual(expected);
  },
);

test.each([
  ["", "numpy==2.1.0\n", "3.13"],
  ["", "", "3.15"],
  ['runtimes: { python: "3.15" }', "numpy==2.4.0\n", "3.15"],
])(
  "a generated Python toolchain with { %s } and the constraints %j runs on %s",
  async (fields, constraints, expected) => {
    const name = "python-0123456789ab";
    const directory = scratchFolder({
      [`${name}/toolchain.ts`]: definition(`extends: "python", ${fields}`),
      [`${name}/constraints.txt`]: constraints,
    });
    expect((await loadToolchain(name, directory)).runtimes).toEqual({ python: expected });
  },
);

test("Swift alone is built on request", async () => {
  const all = await Promise.all(listBundledToolchains().map((name) => loadToolchain(name)));
  expect(all.filter(({ onRequest }) => onRequest).map(({ name }) => name)).toEqual(["swift"]);
});

test.each([
  [
    "rust",
    ["build.rs", "crates/a/build.rs", "a/Cargo.toml", "tests/common/mod.rs"],
    ["src/build.rs", "a/src/build.rs", "src/a/build.rs", "src/lib.rs"],
  ],
  [
    "python",
    ["a/conftest.py", "src/sitecustomize.py", "pytest/__main__.py"],
    ["app/pytest.py", "app/setup.py", "app/contest.py"],
  ],
  [
    "swift",
    ["Package@swift-6.0.swift", "Tests/A/data.json", "Plugins/A/a.swift"],
    ["Sources/A/Plugins/a.swift"],
  ],
])("%s drops changes to %j, and keeps those to %j", async (name, dropped, kept) => {
  const { isProtected } = await loadToolchain(name);
  expect([...dropped, ...kept].filter((path) => isProtected(path))).toEqual(dropped);
});
