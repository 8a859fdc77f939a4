import { once } from "node:events";
import { mkdtemp, readFile, rm } from "node:fs/promises";
import { type AddressInfo, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { execa } from "execa";

const START_TIMEOUT_MS = 120_000;

export type ServerProcess = { origin: string; folder: string; stop(): Promise<void> };

type Launch = { args: string[]; env?: Record<string, string> };

/** Runs a server on a free loopback port, with a home folder of its own, until `readyPath` answers 200. */
export async function startServerProcess(
  program: string,
  readyPath: string,
  launch: (port: number) => Launch,
): Promise<ServerProcess> {
  const folder = await mkdtemp(join(tmpdir(), "bench-model-server-"));
  const port = await freePort();
  const { args, env } = launch(port);
  const log = { file: join(folder, "server.log"), append: true };
  const child = execa(program, args, {
    // Both servers read settings from the environment, and the developer's own must not reach them.
    extendEnv: false,
    env: { PATH: process.env.PATH, HOME: folder, TMPDIR: folder, ...env },
    stdio: ["ignore", log, log],
    buffer: false,
    reject: false,
  });
  let running = true;
  const ended = child.finally(() => {
    running = false;
  });
  const stop = async () => {
    child.kill();
    await ended;
    await rm(folder, { recursive: true, force: true });
  };

  const origin = `http://127.0.0.1:${port}`;
  const deadline = Date.now() + START_TIMEOUT_MS;
  while (running && Date.now() < deadline) {
    if (await answers(origin + readyPath)) return { origin, folder, stop };
    await sleep(50);
  }
  const cause = running ? `it was not ready after ${START_TIMEOUT_MS / 1000} s` : (await ended).shortMessage;
  const output = await readFile(log.file, "utf8");
  await stop();
  throw new Error(`${program} did not start: ${cause}\nIts log ends:\n${output.slice(-2000)}`);
}

export async function freePort(): Promise<number> {
  const listener = createServer().listen(0, "127.0.0.1");
  await once(listener, "listening");
  const { port } = listener.address() as AddressInfo;
  await once(listener.close(), "close");
  return port;
}

async function answers(url: string): Promise<boolean> {
  try {
    const response = await fetch(url, { signal: AbortSignal.timeout(2000) });
    await response.body?.cancel();
    return response.ok;
  } catch {
    return false;
  }
}
