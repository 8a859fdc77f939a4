import { randomBytes } from "node:crypto";
import { existsSync, readFileSync, renameSync } from "node:fs";
import { homedir } from "node:os";
import { basename, join } from "node:path";
import { afterEach, describe, expect, onTestFinished, test, vi } from "vitest";
import type { BackendName } from "../../../sandboxes/backends.ts";
import { findEngine } from "../../../sandboxes/docker-engine.ts";
import { createPool } from "../../../sandboxes/pool.ts";
import { BACKENDS, scratchFolder } from "../../../test/rig/bench.ts";
import { privateGoModule, privateNpmPackage } from "../../../test/rig/private-registry.ts";
import { loadToolchain } from "../../../toolchains/toolchain.ts";
import { packageRoot } from "../../base/paths.ts";
import { readTree, textFile } from "../../base/tree.ts";
import { runTests } from "../../task/run-tests.ts";
import type { Task } from "../../task/task.ts";
import { findProjects, type Project } from "./find-projects.ts";
import type { Overrides } from "./language.ts";
import { writeToolchain } from "./write-toolchain.ts";

const TOKEN = `token${randomBytes(12).toString("hex")}`;

const LIGHTEST = BACKENDS.at(-1);

afterEach(() => vi.unstubAllEnvs());

type Files = Record<string, string | object>;
type Options = { backend?: BackendName; folder?: string; overrides?: Overrides };

const treeOf = (files: Files) =>
  new Map(
    Object.entries(files).map(([path, text]) => [
      path,
      textFile(typeof text === "string" ? text : JSON.stringify(text)),
    ]),
  );

/** Writes the project's toolchain, and uses it from another place. */
async function open(files: Files, { backend = "docker", folder, overrides }: Options = {}) {
  vi.stubEnv("XDG_CACHE_HOME", scratchFolder());
  const project = findProjects(treeOf(files), overrides, folder)[0] as Project;
  const written = writeToolchain(project, scratchFolder());
  const moved = join(scratchFolder(), basename(written));
  renameSync(written, moved);
  const stored = [...readTree(moved).values()].map(({ bytes }) => bytes).join("\n");
  for (const secret of [TOKEN, packageRoot, "a + b"]) expect(stored).not.toContain(secret);

  const toolchain = await loadToolchain(moved);
  const pool = createPool({ backend });
  onTestFinished(async () => {
    await pool.close();
    if (backend !== "docker") return;
    const { docker } = await findEngine();
    const images = await docker.listImages({ filters: { reference: [`bench-${toolchain.name}-toolchain`] } });
    const tags = images
      .flatMap(({ RepoTags }) => RepoTags ?? [])
      .filter((tag) => tag.includes(toolchain.name));
    for (const tag of tags) await docker.getImage(tag).remove({ force: true });
  });
  return { project, toolchain, pool };
}

/** Every project here adds with `a + b`. Set-up never sees that, so a test that passes has used the live source. */
async function expectTests(files: Files, names: string[], options?: Options) {
  const { project, toolchain, pool } = await open(files, options);
  const sandbox = await pool.start(toolchain, project.files);
  const build = await sandbox.exec(
    `(${toolchain.build}) && ! grep -rlF -e ${TOKEN} /opt/bench --exclude-dir=go-build`,
  );
  expect(build.exit, build.output.toString()).toBe(0);
  const run = await runTests({ toolchain, gateSeconds: 200 } as Task, sandbox, project.files);
  expect([...run.passed].sort(), run.log).toEqual(names);
  expect(run.failedCanaries).toBeGreaterThanOrEqual(names.length);
  return { buildOutput: build.output.toString(), toolchain, pool };
}

function addToNpmrc(lines: string) {
  const own = process.env.npm_config_userconfig ?? join(homedir(), ".npmrc");
  const folder = scratchFolder({ npmrc: `${existsSync(own) ? readFileSync(own) : ""}\n${lines}\n` });
  vi.stubEnv("npm_config_userconfig", join(folder, "npmrc"));
}

describe("TypeScript", () => {
  test("a pnpm workspace on Vitest runs, with a private package", async () => {
    const manifest = { name: "@corp/two", version: "1.0.0", scripts: { postinstall: "node make.js" } };
    const make = 'require("fs").writeFileSync("index.js", "exports.two = 2")';
    const address = await privateNpmPackage(TOKEN, manifest, { "make.js": make });
    addToNpmrc(`//${address}/:_authToken=${TOKEN}`);
    const files = {
      "package.json": {
        scripts: { prepare: "false", test: "pnpm -r test" },
        devDependencies: { vitest: "3.2.4", vite: "6.4.1" },
      },
      "pnpm-workspace.yaml": "packages:\n  - packages/*\n",
      ".npmrc": `@corp:registry=http://${address}/\n//${address}/:_authToken=${TOKEN}\n`,
      "packages/sum/package.json": { name: "sum", main: "src/index.ts", scripts: { test: "vitest" } },
      "packages/sum/src/index.ts": "export const sum = (a: number, b: number) => a + b;",
      "packages/sum/sum.test.ts": 'throw new Error("outside the folder");',
      "packages/my äpp/package.json": {
        name: "app",
        scripts: { test: "eslint . && TWO=2 vitest --coverage" },
        dependencies: { sum: "workspace:*", "@corp/two": "1.0.0" },
      },
      "packages/my äpp/app.test.ts": `import { expect, test } from "vitest"; import { sum } from "sum"; import { two } from "@corp/two";
        test("adds", () => expect(sum(two, Number(process.env.TWO))).toBe(4));`,
    };
    await expectTests(files, ["packages/my äpp/app.test.ts::adds"], {
      backend: LIGHTEST,
      folder: "packages/my äpp",
    });
  });

  test("a release of the project among its unlocked dependencies fails the set-up", async () => {
    const address = await privateNpmPackage(TOKEN, { name: "@corp/two", version: "2.0.0" }, {});
    addToNpmrc(`//${address}/:_authToken=${TOKEN}`);
    const { toolchain, pool } = await open({
      "package.json": { name: "@corp/two", devDependencies: { "@corp/two": "*" } },
      ".npmrc": `@corp:registry=http://${address}/\n`,
      "index.js": "",
    });
    await expect(pool.provide(toolchain)).rejects.toThrow(/release of the project itself.*@corp\/two/);
  });

  test("a Yarn workspace on Jest builds the package that another imports from dist", async () => {
    const files = {
      "package.json": { private: true, workspaces: ["packages/*"], devDependencies: { jest: "29.7.0" } },
      "yarn.lock": "",
      "packages/sum/package.json": {
        name: "sum",
        version: "1.0.0",
        main: "dist/index.js",
        scripts: { build: "cp -r src dist" },
      },
      "packages/sum/src/index.js": "exports.sum = (a, b) => a + b;",
      "packages/app/package.json": { name: "app", version: "1.0.0", dependencies: { sum: "1.0.0" } },
      "packages/app/__tests__/app.js":
        'describe("app", () => it("adds", () => expect(require("sum").sum(2, 2)).toBe(4)));',
    };
    await expectTests(files, ["packages/app/__tests__/app.js::app::adds"]);
  });

  test.each([
    ["npm", "node:test", {}],
    ["Yarn 4", "node:test", { packageManager: "yarn@4.9.1" }],
    ["bun", "bun:test", { packageManager: "bun@1.2.0" }],
  ])("a package that %s installs from a folder is the live one", async (_, runner, more) => {
    const files = {
      "sum/package.json": { name: "sum", version: "1.0.0" },
      "sum/index.js": "exports.sum = (a, b) => a + b;",
      "app/package.json": { name: "app", dependencies: { sum: "file:../sum" }, ...more },
      "app/app.test.js": `require("${runner}").test("adds", () => require("assert").equal(require("sum").sum(2, 2), 4));`,
    };
    await expectTests(files, ["app.test.js::adds"], { folder: "app" });
  });
});

test("a Go module gets a private module through a proxy that demands a login, and its neighbour by path", async () => {
  const { address, certificate, goSum } = await privateGoModule(TOKEN, "corp.test/two", {
    "two.go": "package two\n\nconst Two = 2\n",
  });
  const netrc = [address, "127.0.0.1"].map((host) => `machine ${host} login me password ${TOKEN}\n`).join("");
  vi.stubEnv("NETRC", join(scratchFolder({ netrc }), "netrc"));
  vi.stubEnv("GOPROXY", `https://${address}`);
  vi.stubEnv("GIT_SSL_CAINFO", certificate);
  const files = {
    "sum/go.mod": "module corp.test/sum\n\ngo 1.22\n",
    "sum/sum.go": "package sum\n\nfunc Sum(a, b int) int { return a + b }\n",
    "app/go.mod":
      "module app\n\ngo 1.22\n\nrequire (\n\tcorp.test/two v1.0.0\n\tcorp.test/sum v0.0.0\n)\n\nreplace corp.test/sum => ../sum\n",
    "app/go.sum": goSum,
    "app/app.go": "package app\n",
    "app/app_test.go": `package app
      import ("testing"; "corp.test/sum"; "corp.test/two")
      func TestAdds(t *testing.T) { if sum.Sum(two.Two, 2) != 4 { t.Fail() } }`,
  };
  await expectTests(files, ["app.TestAdds"], { folder: "app" });
});

const crate = (name: string, more = "") =>
  `[package]\nname = "${name}"\nversion = "0.1.0"\nedition = "2021"\n${more}`;

test("a Cargo workspace compiles its own crates in the sandbox, and no others", async () => {
  const files = {
    "Cargo.toml": '[workspace]\nresolver = "2"\nmembers = ["crates/*"]\n',
    "crates/sum/Cargo.toml": crate("sum"),
    "crates/sum/src/lib.rs": "pub fn sum(a: i32, b: i32) -> i32 { a + b }",
    "crates/app/Cargo.toml": crate(
      "app",
      '[dependencies]\nsum = { path = "../sum" }\nitoa = "=1.0.11"\n[[test]]\nname = "app"\n',
    ),
    "crates/app/src/lib.rs": "pub fn four() -> String { itoa::Buffer::new().format(sum::sum(2, 2)).into() }",
    "crates/app/tests/app.rs": '#[test] fn adds() { assert_eq!(app::four(), "4") }',
  };
  const { buildOutput } = await expectTests(files, ["tests/app.rs::adds"], { folder: "crates/app" });
  expect(new Set(buildOutput.match(/(?<=Compiling )\w+/g))).toEqual(new Set(["sum", "app"]));
});

test("a Python package in src is the live one, though it is also published, and gets its version file", async () => {
  const files = {
    "pyproject.toml": `[project]\nname = "six"\nversion = "9.0"\ndependencies = ["python-dateutil"]
      [project.scripts]\nfour = "six:main"\n[dependency-groups]\ntest = ["idna"]\ndocs = ["./missing"]
      [tool.hatch.build.hooks.vcs]\nversion-file = "src/six/_version.py"`,
    "uv.lock": '[[package]]\nname = "idna"\nversion = "3.7"\n',
    "src/six/__init__.py": "from ._version import __version__\ndef main(a=2, b=2): print(a + b)\n",
    "tests/test_four.py": `import importlib.metadata as m, six, subprocess
def test_adds():
    assert [six.__version__, m.version("six"), m.version("idna")] == ["9.0", "9.0", "3.7"]
    assert subprocess.check_output("four") == b"4\\n"`,
  };
  await expectTests(files, ["tests.test_four::test_adds"], { backend: LIGHTEST });
});

describe("overrides", () => {
  const project = {
    "Cargo.toml": crate("app", "[features]\nextra = []\n"),
    "src/lib.rs": "pub fn sum(a: i32, b: i32) -> i32 { a + b }",
    "tests/app.rs":
      '#[cfg(feature = "extra")] #[test] fn adds() { assert_eq!(app::sum(2, include!("/opt/bench/two")), 4) }',
  };

  test("--image, --setup and --test take the place of what is detected", async () => {
    const pool = createPool({ backend: "docker" });
    const { id } = await pool.provide(await loadToolchain("rust")).finally(() => pool.close());
    const overrides = { image: id, setup: "echo 2 >/opt/bench/two", test: "cargo test --features extra" };
    const first = await expectTests(project, ["tests/app.rs::adds"], { overrides });

    // Another test command needs no new image.
    const second = await open(project, { overrides: { ...overrides, test: "cargo test" } });
    expect(second.toolchain.name).not.toBe(first.toolchain.name);
    expect(await second.pool.provide(second.toolchain)).toEqual(await first.pool.provide(first.toolchain));
  });

  test.each(BACKENDS.filter((name) => name === "bubblewrap"))("%s refuses --image", async (backend) => {
    const { toolchain, pool } = await open(project, { backend, overrides: { image: "rust:1.90" } });
    await expect(pool.provide(toolchain)).rejects.toThrow("made with --image rust:1.90, which needs Docker");
  });

  test("a project that needs a newer Go than --image has is told which image to use", async () => {
    const pool = createPool({ backend: "docker" });
    const { id } = await pool.provide(await loadToolchain("go")).finally(() => pool.close());
    const files = { "go.mod": "module app\ngo 1.99.1\n", "app.go": "" };
    const opened = await open(files, { overrides: { image: id } });
    await expect(opened.pool.provide(opened.toolchain)).rejects.toThrow(
      /go\.mod needs Go 1\.99\.1 or later, and the image has 1\.[\d.]+ Use --image golang:1\.99/,
    );
  });
});
