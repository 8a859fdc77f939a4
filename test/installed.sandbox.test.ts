import { once } from "node:events";
import { chmodSync, chownSync, mkdirSync, readdirSync, rmSync } from "node:fs";
import { connect, createServer } from "node:net";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { execa } from "execa";
import { expect, onTestFinished, test } from "vitest";
import { engineAddresses } from "../sandboxes/docker-engine.ts";
import { packageRoot } from "../src/base/paths.ts";
import { bench, scratchFolder } from "./rig/bench.ts";
import { installGlobally, packInto } from "./rig/package.ts";

const NOBODY = 65534;
const isRoot = process.getuid() === 0;
const RUN = [
  "agentic-fix",
  "run",
  "ledger-rounding",
  "--model=control:reference",
  "--sandbox=docker",
  "--json",
];

/** The work tree as it stands, committed to a repository of its own. */
async function gitUrlIn(folder) {
  const git = (...args) =>
    execa("git", ["--git-dir", join(folder, "bench.git"), ...args], { cwd: packageRoot });
  await git("init", "--bare");
  await git("--work-tree=.", "add", "--all");
  await git(
    "--work-tree=.",
    "-c",
    "user.name=test",
    "-c",
    "user.email=test@localhost",
    "commit",
    "-m",
    "All",
  );
  return `git+${pathToFileURL(join(folder, "bench.git"))}`;
}

/** How to start a program as a user who is not root, with a home of their own and a way to the engine. */
async function ordinaryUser(home) {
  mkdirSync(home);
  if (!isRoot) return { cwd: home, env: { XDG_CACHE_HOME: join(home, "cache") } };
  const socket = join(home, "docker.sock");
  const relay = createServer({ allowHalfOpen: true }, (client) => {
    const engine = connect({ path: engineAddresses()[0].host.slice("unix://".length), allowHalfOpen: true });
    client.on("error", () => engine.destroy()).pipe(engine);
    engine.on("error", () => client.destroy()).pipe(client);
  });
  await once(relay.listen(socket), "listening");
  onTestFinished(() => void relay.close());
  for (const path of [home, socket]) chownSync(path, NOBODY, NOBODY);
  chmodSync(home, 0o700);
  const env = { HOME: home, PATH: process.env.PATH, DOCKER_HOST: `unix://${socket}` };
  return { cwd: home, uid: NOBODY, gid: NOBODY, extendEnv: false, env };
}

test("installed read-only from a tarball and from a git URL, on a path with spaces, it runs for an ordinary user", async () => {
  const root = scratchFolder();
  chmodSync(root, 0o755);
  const prefix = join(root, "my tools");
  const user = await ordinaryUser(join(root, "my home"));
  const { instruments } = JSON.parse((await bench(["list", "--json"])).stdout);
  let bin;

  // Both use one prefix and one home directory, so that the second finds the user's caches warm.
  for (const [index, createSource] of [packInto, gitUrlIn].entries()) {
    rmSync(prefix, { recursive: true, force: true });
    mkdirSync(prefix);
    const installation = await installGlobally(await createSource(root), prefix);
    bin = installation.bin;
    await using cleanup = new AsyncDisposableStack();
    await execa("chmod", ["-R", "a-w", installation.folder]);
    cleanup.defer(() => execa("chmod", ["-R", "u+w", installation.folder]));

    const { stdout, stderr } = await execa(bin, RUN, user);
    expect(JSON.parse(stdout)).toMatchObject({ score: 1, run: expect.stringMatching(/^results\//) });
    expect(stderr).not.toContain("Warning");
    expect(readdirSync(join(user.cwd, "results"))).toHaveLength(index + 1);

    // No task or item lost a file on its way into the package.
    expect(JSON.parse((await execa(bin, ["list", "--json"], user)).stdout).instruments).toEqual(instruments);
    await execa("diff", ["-r", join(packageRoot, "tasks"), join(installation.folder, "tasks")]);
    await execa(bin, ["report", `--html=report-${index}.html`, `--csv=report-${index}.csv`], user);
    await execa(bin, ["tasks", "new", `task-${index}`], user);
  }

  // The Kubernetes client is an optional peer: bench asks for it, and finds it once it is installed.
  const env = { ...user.env, KUBECONFIG: join(prefix, "absent") };
  const runOnKubernetes = () =>
    execa(bin, ["agentic-fix", "run", "--model=control:silent", "--sandbox=kubernetes"], {
      ...user,
      env,
      reject: false,
    });
  const withoutClient = await runOnKubernetes();
  expect(withoutClient.exitCode).toBe(2);
  await installGlobally(/npm install -g (\S+)/.exec(withoutClient.stderr)[1], prefix);
  expect(await runOnKubernetes()).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining("kubeconfig"),
  });
});
