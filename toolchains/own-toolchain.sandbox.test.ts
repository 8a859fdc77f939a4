import { randomBytes } from "node:crypto";
import { expect, onTestFinished, test } from "vitest";
import { findEngine } from "../sandboxes/docker-engine.ts";
import { BACKENDS, bench, createCacheHome, scratchFolder } from "../test/rig/bench.ts";
import { SHELL_RUNNER } from "../test/rig/shell-task.ts";

/** A task in bash with a toolchain beside it, saved on Windows and far from any node_modules. */
function ownProject(extraFields = "") {
  const name = `shell${randomBytes(4).toString("hex")}`;
  const files = {
    [`${name}/Dockerfile`]: "FROM debian:trixie-slim\n",
    [`${name}/runner.sh`]: SHELL_RUNNER,
    [`${name}/setup.sh`]: "cp runner.sh /opt/bench/\n",
    [`${name}/toolchain.ts`]: `export default { ${extraFields}
      version: "echo $BASH_VERSION", host: { locate: "true" },
      build: "bash -n add.sh", test: "bash /opt/bench/runner.sh", parseReport: "junit", testFiles: ["tests/*.sh"],
      addCanaries: (_tests: unknown, newName: () => string) => [{ path: "tests/" + newName() + ".sh", text: "false" }],
    };`,
  };
  const cwd = scratchFolder({
    ...Object.fromEntries(Object.entries(files).map(([path, text]) => [path, text.replaceAll("\n", "\r\n")])),
    "sum/task.yaml": `toolchain: ../${name}\n`,
    "sum/prompt.md": "2 and 2 make 0.\n",
    "sum/starter/add.sh": "echo $(($1 - $2))\n",
    "sum/reference/add.sh": "echo $(($1 + $2))\n",
    "sum/hidden/tests/sum.sh": "[[ $(bash add.sh 2 2) == 4 ]]\n",
  });
  onTestFinished(async () => {
    const { docker } = await findEngine();
    const images = await docker.listImages({ filters: { reference: [`bench-${name}-toolchain`] } });
    const tags = images.flatMap(({ RepoTags }) => RepoTags ?? []).filter((tag) => tag.includes(name));
    for (const tag of tags) await docker.getImage(tag).remove();
  });
  const env = { XDG_CACHE_HOME: createCacheHome() };
  return { name, cwd, run: (...args: string[]) => bench(args, { cwd, env }) };
}

test.each(BACKENDS)("a task with a toolchain of the user's own is valid on %s", async (sandbox) => {
  const { run } = ownProject();
  const { stdout, stderr } = await run(
    "agentic-fix",
    "validate",
    "--from",
    "sum",
    "--sandbox",
    sandbox,
    "--json",
  );
  expect(stdout, stderr).not.toBe("");
  expect(JSON.parse(stdout).items).toMatchObject([{ id: "sum", valid: true }]);
});

test.each(BACKENDS.filter((name) => name === "bubblewrap"))(
  "toolchains that extend another share its set-up on %s",
  async (sandbox) => {
    const child = (name: string) => ({
      [`${name}/toolchain.ts`]: 'export default { extends: "../parent" };',
      [`${name}/setup.sh`]: 'echo "drew $(cat /opt/bench/drawn)"; false',
    });
    const cwd = scratchFolder({
      "parent/Dockerfile": "FROM debian:trixie-slim\n",
      "parent/setup.sh": "echo $RANDOM$RANDOM >/opt/bench/drawn",
      "parent/toolchain.ts": `export default { version: "true", host: { locate: "true" }, build: "", test: "",
        parseReport: "junit", addCanaries: "jest", testFiles: [] };`,
      ...child("one"),
      ...child("two"),
    });
    const env = { XDG_CACHE_HOME: createCacheHome() };
    const drawnBy = async (name: string) =>
      /drew \d+/.exec((await bench(["setup", name, "--sandbox", sandbox], { cwd, env })).stderr)?.[0];
    expect(await drawnBy("./one")).toBe((await drawnBy("./two")) ?? "a number");
  },
);

test("an on-request toolchain's task is skipped with the command that builds it, and is scored after it", async () => {
  const { name, cwd, run } = ownProject("onRequest: true,");
  const args = [
    "agentic-fix",
    "run",
    "--from",
    "sum",
    "--model",
    "control:reference",
    "--sandbox",
    "docker",
    "--json",
  ];
  const before = await run(...args);
  expect(JSON.parse(before.stdout).items).toMatchObject([{ status: "skipped", cause: "no_toolchain" }]);
  expect(before.stdout + before.stderr).toContain(`bench setup ${cwd}/${name}`);

  expect((await run("setup", name, "--sandbox", "docker")).exitCode).toBe(0);
  expect(JSON.parse((await run(...args)).stdout).items).toMatchObject([{ status: "scored", score: 1 }]);
});
