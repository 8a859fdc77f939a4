import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { execa } from "execa";

const [USER, PASSWORD] = ["tester", "only-for-tests"];

/**
 * A real registry that asks for a login. Docker pushes from the host's loopback and the cluster pulls from its
 * own, so one is started on each, with the same folder and port.
 */
export async function serveRegistry(folder: string, port: number) {
  const [config, htpasswd] = [join(folder, "registry.json"), join(folder, "htpasswd")];
  await execa("htpasswd", ["-Bbc", htpasswd, USER, PASSWORD]);
  const settings = {
    version: 0.1,
    storage: { filesystem: { rootdirectory: join(folder, "registry") } },
    http: { addr: `127.0.0.1:${port}` },
    auth: { htpasswd: { realm: "tests", path: htpasswd } },
  };
  writeFileSync(config, JSON.stringify(settings));
  const server = execa("docker-registry", ["serve", config], { stdio: "ignore", reject: false });
  while (!(await fetch(`http://${settings.http.addr}/v2/`).catch(() => undefined))) {
    if (server.nodeChildProcess.exitCode !== null)
      throw new Error(`docker-registry did not start with ${config}.`);
    await sleep(100);
  }
  return async () => {
    server.kill();
    await server;
  };
}

/** For a test inside the cluster. The host's half is running already. */
export async function startRegistry() {
  const address = `127.0.0.1:${process.env.TEST_REGISTRY_PORT}`;
  const stop = await serveRegistry(process.env.TEST_CLUSTER ?? "", Number(process.env.TEST_REGISTRY_PORT));
  const login = (config: string) =>
    execa("docker", ["--config", config, "login", "--username", USER, "--password-stdin", address], {
      input: PASSWORD,
    });
  return { address, login, stop };
}
