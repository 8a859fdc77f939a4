import semver from "semver";
import { fingerprint } from "../../src/base/hash.ts";
import type { RegistryName } from "../host-network.ts";
import type { RuntimeName, RuntimeSource } from "./runtime.ts";

export type Language = {
  title: string;
  /** The package registry whose logins a set-up in this language gets. */
  registry?: RegistryName;
  /** A script that fails unless the runtime can build and run a program. It may write to its working directory. */
  probe: string;
  /** In order of preference. */
  sources: RuntimeSource[];
};

// Installers are imported on demand: most commands install nothing.
function defineCondaSource(pinnedVersion: string, options: import("./conda.ts").CondaOptions): RuntimeSource {
  return {
    name: "conda-forge",
    pinnedVersion,
    install: async (request) => (await import("./conda.ts")).installFromConda(request, options),
  };
}

export const LANGUAGES: Record<RuntimeName, Language> = {
  c: {
    title: "GCC",
    probe: `printf '#include <pthread.h>\\n#include <stdio.h>\\nint main(void) { return puts("") < 0; }\\n' >probe.c
      cc -pthread probe.c -o probe && ./probe`,
    sources: [defineCondaSource("16.2.0", { name: "gcc", extraPackages: ["gxx", "binutils"] })],
  },
  go: {
    title: "Go",
    registry: "go",
    // A build would compile the standard library, which the toolchain's set-up does next.
    probe: `echo 'package main; func main() {}' >probe.go
      go tool compile -p main probe.go && go tool link -V && go list fmt`,
    sources: [
      {
        name: "go",
        pinnedVersion: "1.27.5",
        install: async (request) => (await import("./go-toolchain.ts")).installGoToolchain(request),
      },
    ],
  },
  node: {
    title: "Node",
    registry: "npm",
    probe: "npm --version",
    sources: [defineCondaSource("26.10.0", { name: "nodejs" })],
  },
  python: {
    title: "Python",
    registry: "pip",
    probe: `python3 -I -c 'import ctypes, sqlite3, ssl, venv, zlib
from importlib.util import find_spec
assert find_spec("pip") or find_spec("ensurepip"), "Python has neither pip nor ensurepip"'`,
    sources: [
      defineCondaSource("3.15.1", {
        name: "python",
        // A sandbox cannot write bytecode, so each test run would compile the standard library again.
        postInstall: "bin/python3 -I -m compileall -qq -j0 -x '/(test|idlelib|lib2to3)/' lib/python3.*[0-9]",
      }),
    ],
  },
  rust: {
    title: "Rust",
    registry: "cargo",
    probe: "echo 'fn main() {}' >probe.rs && rustc probe.rs && ./probe && cargo -V",
    sources: [
      {
        name: "rust-lang",
        pinnedVersion: "1.100.1",
        install: async (request) => (await import("./rust-dist.ts")).installRustRelease(request),
      },
      // Its other dependencies are a C compiler, which the sandbox has already.
      defineCondaSource("1.96.0", { name: "rust", onlyPackages: /^(rust|rust-std-.+|libgcc|libzlib)$/ }),
    ],
  },
};

/** What each source is asked for. */
export function planInstall(name: RuntimeName, range: string): { source: RuntimeSource; range: string }[] {
  return LANGUAGES[name].sources.map((source) => ({
    source,
    range: semver.satisfies(source.pinnedVersion, range) ? source.pinnedVersion : range,
  }));
}

/** The cache key of an installed runtime. It needs no network, and changes with the pinned versions. */
export function identifyInstall(name: RuntimeName, range: string): string {
  return fingerprint([name, planInstall(name, range).map((step) => [step.source.name, step.range])]);
}
