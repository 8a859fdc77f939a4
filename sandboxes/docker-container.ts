import { randomUUID } from "node:crypto";
import { PassThrough } from "node:stream";
import type Docker from "dockerode";
import { messageOf } from "../src/base/errors.ts";
import { ownerTag } from "../src/base/owner.ts";
import { loopCommand, openChannel } from "./channel.ts";
import { withDeadline } from "./deadline.ts";
import { removeContainer } from "./docker-removal.ts";
import { containerEnvironment, OWNER_LABEL, type Sandbox, SandboxError } from "./sandbox.ts";

type ContainerSpec = {
  image: string;
  user: string;
  env: Record<string, string>;
  host: Docker.HostConfig;
  spool?: string;
};

async function exhaustedCap(container: Docker.Container, limits: Docker.HostConfig) {
  const { State } = await withDeadline(container.inspect(), 10);
  if (!State.Running) return State.OOMKilled ? "memory" : undefined;
  if (State.Paused) return undefined;
  const { pids_stats, memory_stats } = await withDeadline(container.stats({ stream: false }), 10);
  if ((pids_stats?.current ?? 0) >= 0.95 * (limits.PidsLimit ?? Infinity)) return "process";
  return memory_stats.usage >= 0.95 * (limits.Memory ?? Infinity) ? "memory" : undefined;
}

/** A container whose first process is the command loop, reached by one attach. */
export async function startContainer(
  docker: Docker,
  { image, user, env, host, spool }: ContainerSpec,
): Promise<{ sandbox: Sandbox; container: Docker.Container }> {
  // By a name of our own, so that it can be removed even if the engine's answer to creating it is lost.
  const name = `bench-${randomUUID()}`;
  const remove = () => removeContainer(docker.getContainer(name));
  try {
    const container = await withDeadline(
      docker.createContainer({
        name,
        Image: image,
        Entrypoint: loopCommand(spool),
        Cmd: [],
        User: user,
        Hostname: "sandbox",
        Env: containerEnvironment(env).map(([name, value]) => `${name}=${value}`),
        Labels: { [OWNER_LABEL]: ownerTag },
        OpenStdin: true,
        // If bench is killed, the loop reads the end of its input and the container stops.
        StdinOnce: true,
        // The loop ignores SIGTERM, and Podman would wait ten seconds for it even when removing by force.
        StopSignal: "SIGKILL",
        HostConfig: { ...host, Init: false, LogConfig: { Type: "none", Config: {} } },
      }),
    );
    const stream = await withDeadline(
      container.attach({ stream: true, hijack: true, stdin: true, stdout: true, stderr: true }),
    );
    const [stdin, stdout, stderr] = [new PassThrough(), new PassThrough(), new PassThrough()];
    stdin.pipe(stream);
    docker.modem.demuxStream(stream, stdout, stderr);
    for (const event of ["end", "close", "error"]) stream.on(event, () => stdout.end());
    await withDeadline(container.start());
    const sandbox = openChannel({
      stdin,
      stdout,
      stderr,
      blame: () => exhaustedCap(container, host).then((cap) => (cap ? { cap } : undefined)),
      close: () => remove().finally(() => stream.end()),
    });
    return { sandbox, container };
  } catch (error) {
    await remove();
    throw new SandboxError(`Docker could not start a container: ${messageOf(error)}`, { cause: error });
  }
}
