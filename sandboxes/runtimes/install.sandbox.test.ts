import { once } from "node:events";
import { createServer } from "node:http";
import { gzipSync } from "node:zlib";
import { execa } from "execa";
import { stringify as toToml } from "smol-toml";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { ItemSkipped } from "../../src/base/errors.ts";
import { sha256 } from "../../src/base/hash.ts";
import { openRuntimes, simulateHost } from "../../test/rig/host-machine.ts";
import { loadToolchain } from "../../toolchains/toolchain.ts";
import { createPool } from "../pool.ts";
import { OFFICIAL_SERVER } from "./rust-dist.ts";

test.each([
  ["go", "go", /^1\.27\.5$/],
  ["node", "node", /^26\.10\.0$/],
  ["python", "python", /^3\.15\.1$/],
  ["rust", "rust", /^1\.(100\.1|96\.0)$/],
])("the %s image has the pinned version, and records it", async (name, language, expected) => {
  const pool = createPool({ backend: "docker" });
  const { version, runtimes } = await pool.provide(await loadToolchain(name)).finally(() => pool.close());
  expect(runtimes).toMatchObject([{ language, version: expect.stringMatching(expected) }]);
  expect(version).toContain(runtimes[0].version);
});

test("a version that does not exist is skipped, with the source's error", async () => {
  const { listRuntimes } = await openRuntimes({ python: "3.99" }, "docker");
  const error = await listRuntimes().catch((caught) => caught);
  expect(error).toBeInstanceOf(ItemSkipped);
  expect(error.message).toMatch(/^Python 3\.99 could not be installed.*conda-forge: .*3\.99/s);
});

describe.runIf(process.platform === "linux")("a mirror of Rust's server", () => {
  /** Serves the host's own Rust, packed as the official components are. */
  async function startMirror({ isCorrupt = false } = {}) {
    const { stdout: sysroot } = await execa("rustc", ["--print", "sysroot"], { cwd: "/" });
    const { stdout: details } = await execa("rustc", ["-vV"], { cwd: "/" });
    const [, triple, version] = /host: (\S+)\nrelease: (\S+)/.exec(details);
    const components = {
      rustc: "bin/rustc lib/*.so* lib/rustlib/*/bin",
      cargo: "bin/cargo",
      "rust-std": "lib/rustlib/*/lib",
    };
    const files = new Map();
    const pkg = {};
    for (const [name, paths] of Object.entries(components)) {
      const pack = `tar -c --transform 's,^,${name}-${version}/${name}/,S' ${isCorrupt ? "bin/rustc" : paths}`;
      const { stdout } = await execa("sh", ["-c", pack], {
        cwd: sysroot,
        encoding: "buffer",
        maxBuffer: 2 ** 30,
      });
      const archive = gzipSync(stdout, { level: 0 });
      const path = `/dist/${name}.tar.gz`;
      files.set(path, isCorrupt ? archive.subarray(1) : archive);
      const target = { url: OFFICIAL_SERVER + path, hash: sha256(archive) };
      pkg[name] = { version: `${version} (0 2027-01-01)`, target: { [triple]: target } };
    }
    const series = version.replace(/\.\d+$/, "");
    for (const channel of [version, series]) files.set(`/dist/channel-rust-${channel}.toml`, toToml({ pkg }));
    const server = createServer(({ url }, response) =>
      response.writeHead(files.has(url) ? 200 : 404).end(files.get(url)),
    );
    await once(server.listen(0, "127.0.0.1"), "listening");
    onTestFinished(() => void server.close());
    const compiler = (await execa("sh", ["-c", "command -v cc"])).stdout;
    simulateHost({ "bin/cc": `#!/bin/sh\nexec ${compiler} "$@"\n` });
    vi.stubEnv("RUSTUP_DIST_SERVER", `http://127.0.0.1:${server.address().port}`).stubEnv(
      "no_proxy",
      "127.0.0.1",
    );
    // Here conda-forge has nothing, so that it cannot stand in.
    vi.stubEnv("CONDA_CHANNEL_ALIAS", `http://127.0.0.1:${server.address().port}`);
    return { version, series };
  }

  test("supplies a Rust that builds and links", async () => {
    const { version, series } = await startMirror();
    const { listRuntimes, runScript } = await openRuntimes({ rust: series });
    expect(await runScript("cargo init -q --name app --vcs none && cargo run -q")).toBe("Hello, world!\n");
    expect(await listRuntimes()).toContainEqual({ language: "rust", version, source: "rust-lang" });
  });

  test("is refused if an archive does not match the manifest's hash", async () => {
    const { series } = await startMirror({ isCorrupt: true });
    const { listRuntimes } = await openRuntimes({ rust: series });
    await expect(listRuntimes()).rejects.toThrow(/rustc\.tar\.gz: its SHA-256 is not/);
  });
});
