import { mkdirSync, readdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { describe, expect, test } from "vitest";
import which from "which";
import { openRuntimes, simulateHost } from "../../test/rig/host-machine.ts";
import { installRequirements } from "../../test/rig/system-packages.ts";
import { getCacheDirectory } from "./cache.ts";
import { locateOnHost } from "./host-installation.ts";

const SECRET = "canary-of-the-home-directory";
const COMPILE_C = `printf '#include <stdio.h>\\nint main(void) { printf("%%d", 6 * 7); }' >a.c && cc a.c && ./a.out`;
const COMPILE_RUST = `echo 'fn main() { print!("{}", 6 * 7) }' >a.rs && rustc a.rs && ./a`;

/** A version manager's shim: it selects the program from a file in the home directory. */
const createShim = (name: string) => `#!/bin/sh\nexec "$(cat "$HOME/.tool-versions-${name}")" "$@"\n`;

const readOutput = async (script: string) => (await execa("sh", ["-c", script], { cwd: "/" })).stdout;

describe.runIf(process.platform === "linux")("on bubblewrap", async () => {
  const realPrograms = {
    cc: which.sync("cc"),
    go: await readOutput('echo "$(go env GOROOT)/bin/go"'),
    node: process.execPath,
    python3: await readOutput("python3 -c 'import sys; print(sys.executable)'"),
    rustc: await readOutput('echo "$(rustc --print sysroot)/bin/rustc"'),
  };
  const createShims = (...names: string[]) =>
    Object.fromEntries(
      names.flatMap((name) => [
        [`bin/${name}`, createShim(name)],
        [`.tool-versions-${name}`, realPrograms[name]],
      ]),
    );

  test("languages behind shims are the host's own, and nothing of the home directory is visible", async () => {
    const home = simulateHost({ ...createShims(...Object.keys(realPrograms)), ".ssh/key": SECRET });
    const { listRuntimes, runScript } = await openRuntimes({ go: "*", node: "*", python: "*", rust: "*" });
    expect((await listRuntimes()).map(({ language, source }) => `${language} ${source}`)).toEqual(
      ["c", "go", "node", "python", "rust"].map((language) => `${language} host`),
    );
    const script = `${COMPILE_RUST}; node -p 6*7; python3 -c 'import bz2, ssl; print(42)'; go env CGO_ENABLED
      find ${home} ! -type d 2>/dev/null`;
    expect(await runScript(script)).toBe("4242\n42\n1\n");
  });

  test.each([
    [
      "a wrapper that holds a token",
      (home) => `#!/bin/sh\nexport TOKEN=${SECRET}\nexec ${home}/real/cc "$@"\n`,
    ],
    [
      "a wrapper that finds the compiler beside itself",
      () => '#!/bin/sh\nexec "$(dirname "$0")/../real/cc" "$@"\n',
    ],
    ["ccache", (home) => `#!/bin/sh\nexec ccache ${home}/real/cc "$@"\n`],
  ])("the compiler behind %s is used directly", async (_, createWrapper) => {
    await installRequirements("ccache");
    const home = simulateHost(createShims("node"));
    mkdirSync(join(home, "real"));
    symlinkSync(realPrograms.cc, join(home, "real/cc"));
    writeFileSync(join(home, "bin/cc"), createWrapper(home), { mode: 0o755 });
    const { runScript } = await openRuntimes({ node: "*" });
    expect(await runScript(`${COMPILE_C}; grep -rs ${SECRET} ${home} /opt/runtimes`)).toBe("42");
  });

  test("a wrapper that the compiler cannot link without is used as it is", async () => {
    const home = simulateHost({ ...createShims("node"), "sysroot/empty": "" });
    // It reports a sysroot with no C library, which it does not pass on.
    const script = `[ "$1" != -print-sysroot ] || exec echo ${home}/sysroot\nexec ${await readOutput(
      `${realPrograms.cc} -wrapper 'sh,-c,readlink /proc/$PPID/exe' -E -x c /dev/null`,
    )} --sysroot=/ "$@"`;
    writeFileSync(join(home, "bin/cc"), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
    const { runScript } = await openRuntimes({ node: "*" });
    expect(await runScript(`${COMPILE_C}; grep -c ${home}/bin/cc "$(command -v cc)"`)).toBe("421\n");
  });

  test.each([
    ["is missing", {}, "none is on the PATH"],
    ["does not start", { "bin/cc": "#!/bin/sh\nexec /absent/x-gcc\n" }, /\/absent\/x-gcc: not found/],
  ])("Go needs no C compiler where that %s, and set-up says why it has none", async (_, files, cause) => {
    simulateHost({ ...createShims("go"), ...files });
    const { runScript, getLog } = await openRuntimes({ go: "*" });
    // With cgo, os/user has C files.
    expect(await runScript("go list -f '{{.CgoFiles}}' os/user")).toBe("[]\n");
    expect(getLog()).toMatch(cause);
  });

  test("Rust and the race detector get a C compiler where the host's cannot link, and that one works from a conda directory in the home", async () => {
    const cannotLink = `#!/bin/sh\n[ "$1" != -print-sysroot ] || exec echo /usr/share\nexec ${realPrograms.cc} "$@" --sysroot=/usr/share\n`;
    simulateHost({ ...createShims("go", "rustc"), "bin/cc": cannotLink });
    const provided = await openRuntimes({ rust: "*" });
    expect(await provided.runScript(COMPILE_RUST)).toBe("42");
    expect(await provided.listRuntimes()).toContainEqual({
      language: "c",
      version: "16.2.0",
      source: "conda-forge",
    });
    expect(provided.getLog()).toMatch(/The host's C compiler is not used: it cannot build.*pthread\.h/s);
    const { runScript: runInGo } = await openRuntimes({ go: "*" });
    const printCgo = "go env CGO_ENABLED";
    expect([await runInGo(printCgo), await runInGo(printCgo, { GOFLAGS: "-race" })]).toEqual(["0\n", "1\n"]);

    const installed = getCacheDirectory(
      readdirSync(getCacheDirectory()).find((name) => name.startsWith("runtime-c-")),
    );
    const privateFiles = [".condarc", "bin/deploy", "envs/work/key", "lib/python3.15/site-packages/own.py"];
    const home = simulateHost({
      ...createShims("node"),
      ...Object.fromEntries(privateFiles.map((path) => [`miniconda3/${path}`, SECRET])),
    });
    await execa("cp", ["-al", `${installed}/.`, join(home, "miniconda3")]);
    symlinkSync(join(home, "miniconda3/bin/gcc"), join(home, "bin/gcc"));
    const { runScript } = await openRuntimes({ node: "*" });
    const script = `${COMPILE_C}; grep -c ${home}/miniconda3 "$(command -v cc)"
      cd ${home}/miniconda3 && cat ${privateFiles.join(" ")} 2>/dev/null`;
    expect(await runScript(script)).toBe("421\n");
  });

  test("a host's Node outside the range is replaced by a provided one, which is installed once", async () => {
    simulateHost(createShims("node"));
    const first = await openRuntimes({ node: "24" });
    expect(await first.runScript("node -p 'process.versions.node.split(`.`)[0]'; npm root -g")).toBe(
      "24\n/opt/runtimes/node/lib/node_modules\n",
    );
    expect(first.getLog()).toContain(`its version ${process.versions.node} is not in the range 24`);
    const second = await openRuntimes({ node: "24" });
    expect(await second.listRuntimes()).toEqual([
      { language: "node", version: expect.stringMatching(/^24\./), source: "conda-forge" },
    ]);
    expect(second.getLog()).toBe("");
  });

  test("a directory from host.locate shadows the C compiler, but not a language", async () => {
    const home = simulateHost({
      ...createShims("node", "cc"),
      "tools/bin/node": "#!/bin/sh\necho another\n",
      "tools/bin/cc": "#!/bin/sh\necho chosen\n",
    });
    const host = { locate: `echo ${home}/tools/bin` };
    const { runScript } = await openRuntimes({ node: "*" }, "bubblewrap", { host });
    expect(await runScript("node --version; cc")).toBe(`${process.version}\nchosen\n`);
  });

  test("a GCC that answers -dumpversion with its major version is recorded with its full version", async () => {
    simulateHost({
      "bin/cc": `#!/bin/sh\n[ "$*" != -dumpversion ] || exec echo 12\nexec ${realPrograms.cc} "$@"\n`,
    });
    const expected = await readOutput(`${realPrograms.cc} -dumpfullversion`);
    expect((await locateOnHost("c", ["cc", "driver"])).version).toBe(expected);
  });

  test("a toolchain whose env enables cgo needs a C compiler for its set-up already", async () => {
    simulateHost(createShims("go"));
    const { describeToolchain } = await openRuntimes({ go: "*" }, "bubblewrap", {
      env: { CGO_ENABLED: "1" },
    });
    expect(await describeToolchain()).toMatch(/^GCC will be installed at first use\./);
  });

  test("a Go whose root is the home directory is not mounted", async () => {
    const home = simulateHost({ "bin/go": '#!/bin/sh\n[ "$2" = GOROOT ] && echo "$HOME" || echo go9.0.0\n' });
    await expect(locateOnHost("go", [])).rejects.toThrow(`mounting ${home} would expose the home directory`);
  });
});
