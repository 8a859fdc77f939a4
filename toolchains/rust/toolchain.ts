import type { ToolchainDefinition } from "../toolchain.ts";
import { parseCargoReport } from "./report.ts";

// The test harness writes JSON only with this variable. As a runner's, it unlocks nothing in the compiler.
const ALLOW_JSON = `--config 'target."cfg(all())".runner = ["env", "RUSTC_BOOTSTRAP=1"]'`;

/** Removes the build output of each crate in Cargo.lock that has no `source`, in any layout of the target directory. */
export const CLEAN_OWN_CRATES = `awk -v RS= '/^\\[\\[package\\]\\]/ && !/\\nsource = / { print $4 }' Cargo.lock | xargs -n1 cargo clean --quiet -p`;

export default {
  env: { CARGO_INCREMENTAL: "0", CARGO_PROFILE_DEV_DEBUG: "false", CARGO_TERM_COLOR: "never" },
  // A toolchain that extends this one leaves what `cargo vendor` prints in cargo.toml.
  boot: `mkdir -p ~/.cargo
    { echo 'net.offline = true'; [ ! -f /opt/bench/cargo.toml ] || cat /opt/bench/cargo.toml; } >~/.cargo/config.toml`,
  // 1.100 where Rust's own server answers. conda-forge has nothing later than 1.96.
  runtimes: { rust: ">=1.96" },
  version: "rustc -V",
  build: "cargo build --workspace",
  // Doc tests are left out: they are named by line number, which any fix may shift.
  test: `cargo ${ALLOW_JSON} test --workspace --tests --no-fail-fast -- -Z unstable-options --format json`,
  parseReport: parseCargoReport,

  // Each file in tests/ is a program of its own, so each needs its own canary.
  addCanaries: (tests, newName) =>
    tests.map(({ path, text }) => {
      const canary = newName();
      return { path, text: `${text}\n#[test]\nfn ${canary}() { assert_eq!(0, 1, "${canary}"); }\n` };
    }),

  testFiles: ["**/tests/*.rs", "**/tests/*/main.rs", "**/src/**/tests.rs"],
  testSupport: [
    "**/{tests,testdata,.cargo}/**",
    "**/Cargo.{toml,lock}",
    "**/rust-toolchain{,.toml}",
    // Under src/, that name is an ordinary module.
    "{,!(src)/,!(src)/!(src)/}build.rs",
  ],
  ignore: ["/target"],
} satisfies ToolchainDefinition;
