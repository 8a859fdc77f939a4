import { readdirSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { scratchFolder } from "../../../test/rig/bench.ts";
import { loadToolchain } from "../../../toolchains/toolchain.ts";
import { type Tree, textFile } from "../../base/tree.ts";
import { findProjects, type Project } from "./find-projects.ts";
import type { Overrides } from "./language.ts";
import { toolchainFor, writeToolchain } from "./write-toolchain.ts";

type Files = Record<string, string | object>;

const find = (files: Files, overrides?: Overrides, folder?: string) => {
  const texts = Object.entries(files).map(
    ([path, text]) => [path, typeof text === "string" ? text : JSON.stringify(text, null, 2)] as const,
  );
  return findProjects(new Map(texts.map(([path, text]) => [path, textFile(text)])), overrides, folder);
};
const first = (...args: Parameters<typeof find>) => find(...args)[0] as Project;
const places = (...args: Parameters<typeof find>) =>
  find(...args).map(({ language, root, scope }) => `${language} ${root} ${scope}`);
const fileOf = (project: Project, path: string) =>
  (toolchainFor(project) as Tree).get(path)?.bytes.toString();

const MONOREPO = {
  "go.mod": "module shop\n\ngo 1.22\n",
  "cart/cart.go": "",
  "cart/cart_test.go": "",
  "cart/testdata/go.mod": "module broken",
  "cart/testdata/x.go": "",
  "tools/go.mod": "module tools",
  "tools/main.go": "",
  "web/package.json": { workspaces: ["packages/*", "!packages/old"], devDependencies: { vitest: "3" } },
  "web/packages/ui/package.json": { name: "ui" },
  "web/packages/ui/src/button.tsx": "",
  "web/packages/ui/src/button.test.tsx": "",
  "web/packages/ui/esm/package.json": { type: "module" },
  "web/packages/api/package.json": { name: "api" },
  "web/packages/api/index.ts": "",
  "web/packages/api/index.spec.ts": "",
  "web/packages/old/package.json": { scripts: { test: "jest" } },
  "web/packages/old/index.js": "",
  "web/template/package.json": "{ <%= name %>",
};

describe("finding projects", () => {
  test("each language's projects are found, less workspace members, templates and test data", () => {
    expect(places(MONOREPO)).toEqual([
      "go . .",
      "go tools .",
      "typescript web .",
      "typescript web/packages/old .",
    ]);
    expect(first(MONOREPO).pathsOf("source")).toEqual(["cart/cart.go"]);
  });

  test("a subfolder keeps its workspace around it, and only its own source and tests count", () => {
    expect(places(MONOREPO, {}, "web/packages/ui/")).toEqual(["typescript web packages/ui"]);
    const { roleOf, plan } = first(MONOREPO, {}, "web/packages/ui");
    const roles = {
      "packages/ui/src/new.ts": "source",
      "packages/ui/src/button.test.tsx": "test",
      "packages/api/index.ts": "other",
      "packages/api/index.spec.ts": "support",
      "vitest.config.mts": "support",
      "packages/ui/package.json": "manifest",
      "pnpm-lock.yaml": "lock",
    };
    expect(Object.fromEntries(Object.keys(roles).map((path) => [path, roleOf(path)]))).toEqual(roles);
    expect(plan().definition.test).toContain("vitest packages/ui/ --");
  });

  test("an override that names a language's tool leaves the other languages out", () => {
    expect(places(MONOREPO, { test: "go test -tags slow ./..." })).toEqual(["go . .", "go tools ."]);
  });

  test("a Go workspace tests each of its modules", () => {
    const modules = { "a/go.mod": "module a", "a/a.go": "", "b c/go.mod": "module b", "b c/b.go": "" };
    const files = { ...modules, "go.work": 'go 1.22\nuse (\n\t./a // first\n\t"./b c"\n)\n' };
    expect(places(files)).toEqual(["go . ."]);
    expect(first(files).plan().definition.test).toMatch(/ \.\/a\/\.\.\. '\.\/b c\/\.\.\.'$/);
  });
});

describe("the toolchain", () => {
  test.each([
    ["go", { "go.mod": "module a\ngo 1.24\n", "a.go": "" }],
    ["rust", { "Cargo.toml": '[package]\nname = "a"\n[dependencies]\n', "src/lib.rs": "" }],
    ["python", { "a.py": "", "test_a.py": "" }],
    ["node", { "package.json": {}, "a.test.ts": 'import "node:test"' }],
    ["bun", { "package.json": {}, "a.test.ts": 'import "bun:test"' }],
  ])("is the bundled %s for a project with no dependencies", (name, files) => {
    expect(toolchainFor(first(files))).toBe(name);
  });

  const manifest = { version: "1.0.0", scripts: { test: "jest" }, devDependencies: { jest: "29" } };
  const app = { "package.json": manifest, "yarn.lock": "jest@29:\n", "a.js": "", "a.test.js": "" };

  test("is shared until the dependencies change", () => {
    const out = scratchFolder();
    const write = (changes: Files) => writeToolchain(first({ ...app, ...changes }), out);
    const released = { ...manifest, version: "1.1.0", description: "New" };
    expect(write({ "package.json": released, "a.js": "fixed", "b.test.js": "" })).toBe(write({}));
    expect(
      write({ "package.json": `\ufeff${JSON.stringify(manifest)}\r\n`, "yarn.lock": "jest@29:\r\n" }),
    ).toBe(write({}));
    expect(write({ "yarn.lock": "jest@29.1:\n" })).not.toBe(write({}));
    expect(readdirSync(join(out, "toolchains"))).toHaveLength(2);
  });

  test("protects the runner's configuration and snapshots, and not the source", async () => {
    const { isProtected } = await loadToolchain(writeToolchain(first(app), scratchFolder()));
    const paths = [
      "jest.config.js",
      "a/vitest.workspace.ts",
      ".babelrc",
      "a.test.js.snap",
      "src/setupTests.ts",
      "a.js",
    ];
    expect(paths.filter((path) => !isProtected(path))).toEqual(["a.js"]);
  });

  test("holds no login that was committed", () => {
    const files = {
      ...app,
      "yarn.lock": 'resolved "https://me:secret@npm.test/a.tgz"',
      ".npmrc": "@a:registry=https://npm.test/\n//npm.test/:_authToken=secret\n",
      ".yarnrc.yml": "npmScopes:\n  a:\n    npmRegistryServer: https://npm.test\n    npmAuthToken: secret\n",
    };
    const stored = [...(toolchainFor(first(files)) as Tree).values()].map(({ bytes }) => bytes).join("\n");
    expect([stored.includes("secret"), stored.match(/https:\/\/npm\.test/g)?.length]).toEqual([false, 3]);
  });

  const library = { "package.json": { ...manifest, name: "app" }, "a.js": "" };
  const crate = { "Cargo.toml": '[package]\nname = "app"\n[dependencies]\nitoa = "1"\n', "src/lib.rs": "" };

  test.each([
    ["docs/yarn.lock", true, library],
    ["yarn.lock", false, library],
    ["bun.lockb", false, library],
    ["fuzz/Cargo.lock", true, crate],
    ["Cargo.lock", false, crate],
  ])("with only %s, looks for the project's newest release: %s", (lock, looks, files) => {
    expect(fileOf(first({ ...files, [lock]: "" }), "setup.sh")?.includes("a release of the project")).toBe(
      looks,
    );
  });

  test("asks for --test if the runner is one that it does not know", () => {
    const files = { ...app, "package.json": { scripts: { test: "ava" } } };
    expect(() => toolchainFor(first(files))).toThrow(/^package\.json runs its tests with `ava`.* Add --test/);
  });

  test.each([
    [
      "pyproject.toml",
      '[tool.hatch]\nbuild.hooks.vcs.version-file = "src/a/_version.py"',
      "/src/a/_version.py",
    ],
    ["pyproject.toml", "[tool.setuptools_scm]\nversion_file = 'src/a/v.py'", "/src/a/v.py"],
    ["pyproject.toml", '[tool.pdm.version]\nwrite_to = "a/v.py"', "/src/a/v.py"],
    ["setup.py", 'setup(use_scm_version={"write_to": "src/a/v.py"})', "/src/a/v.py"],
    ["pyproject.toml", '[tool.setuptools_scm]\nwrite_to = "src/a/__init__.py"', undefined],
    ["pyproject.toml", '[tool.setuptools_scm]\nwrite_to = "../../v.py"', undefined],
  ])("stands in for the version file of %s with %j", (name, text, path) => {
    expect(
      first({ [name]: text, "src/a/__init__.py": "" })
        .plan()
        .definition.ignore?.at(-1),
    ).toBe(path);
  });

  test.each([
    ["setup.cfg", "[metadata]\r\nName = app  # ours\r\n"],
    ["setup.py", 'setup(name="app", version=VERSION)'],
    ["setup.py", "NAME = 'app'\nsetup(\n  name=NAME,\n)"],
  ])("knows a Python package's name from %s with %j", (name, text) => {
    expect(fileOf(first({ [name]: text, "a.py": "" }), "packages.json")).toContain('"name": "app"');
  });

  test("reads requirements that PowerShell wrote", () => {
    const bytes = Buffer.from("\ufeffa==1\r\nb==2\r\n", "utf16le");
    const files: Tree = new Map([
      ["a.py", textFile("")],
      ["requirements.txt", { kind: "file", bytes }],
    ]);
    expect(fileOf(findProjects(files)[0] as Project, "requirements.txt")).toBe("a==1\nb==2\n");
  });

  test("names a manifest that cannot be read", () => {
    expect(() => toolchainFor(first({ ...app, "package.json": "{,}" }))).toThrow(
      /^Cannot read package\.json: /,
    );
  });

  test.each([
    [{ node: ">=28.1.0" }, { "package.json": { engines: { node: "^28.1 || >=30" } }, "a.js": "" }],
    [{ rust: ">=1.99" }, { "Cargo.toml": '[package]\nname = "a"\nrust-version = "1.99"', "src/lib.rs": "" }],
    [{ go: ">=1.27.3" }, { "go.mod": "module a\ngo 1.27.3\n", "a.go": "" }],
    [
      { python: "3.15" },
      { "pyproject.toml": '[project]\nname = "a"\nrequires-python = ">=3.14"', "a.py": "" },
    ],
  ])("names the runtime %j for a project that needs it", (runtimes, files) => {
    const definition = fileOf(first(files), "toolchain.ts").replace(/^export default|;\n$/g, "");
    expect(JSON.parse(definition).runtimes).toEqual(runtimes);
  });

  test.each([
    [
      "Poetry",
      {
        "pyproject.toml": `[tool.poetry.dependencies]\npython = "^3.9"\na = "^0.2.1"\nb = { version = "~1.2", extras = ["x"] }
          [tool.poetry.group.dev.dependencies]\nc = "*"\nd = "2.0"`,
      },
      ["a>=0.2.1,==0.2.*", "b[x]>=1.2,==1.2.*", "c", "d==2.0"],
    ],
    [
      "extras",
      {
        "pyproject.toml":
          '[project]\nname = "Me"\n[project.optional-dependencies]\ntests = ["me[cli]", "a"]\ncli = ["b"]\ndev = ["c"]',
      },
      ["a", "b"],
    ],
    [
      "requirements files",
      {
        "requirements.txt": "a==1 \\\n  --hash=sha256:0 # pinned\n-e .\n",
        "requirements/test.txt": "-r base.txt\nb\n",
        "requirements/base.txt": "c\n",
        "requirements/docs.txt": "d\n",
      },
      ["a==1", "b", "c"],
    ],
    [
      "setup.py",
      { "setup.py": "setup(install_requires=['a[x]>1', # why\n], extras_require={'test': [\"b\"]})" },
      ["a[x]>1", "b"],
    ],
    [
      "setup.cfg",
      { "setup.cfg": "[options]\ninstall_requires =\n    a\n[options.extras_require]\ntesting = b\n" },
      ["a", "b"],
    ],
  ])("reads Python's dependencies from %s", (_, files, expected) => {
    expect(
      fileOf(first({ ...files, "a.py": "" }), "requirements.txt")
        ?.trim()
        .split("\n"),
    ).toEqual(expected);
  });
});
