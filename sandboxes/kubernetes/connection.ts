import { PassThrough } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import { Exec } from "@kubernetes/client-node";
import { type Blame, openChannel } from "../channel.ts";
import { withDeadline } from "../deadline.ts";
import type { Sandbox } from "../sandbox.ts";
import { type Cluster, deletePod, readPod, reasonOf } from "./cluster.ts";
import { blameFor, hasEnded } from "./ending.ts";
import { RELAY_COMMAND, RELAY_CONTAINER } from "./relay.ts";

/** Load balancers hang up on a quiet stream, and a model may think for minutes. */
const PING_MS = 10_000;
const STATUS_LAG_MS = 15_000;

/** A stream ends some seconds before the kubelet reports why. */
async function blameOnceReported(cluster: Cluster, name: string): Promise<Blame | undefined> {
  for (const deadline = Date.now() + STATUS_LAG_MS; Date.now() < deadline; await sleep(200)) {
    const pod = await readPod(cluster, name);
    if (!pod || hasEnded(pod) || pod.metadata?.deletionTimestamp) return blameFor(pod);
  }
  return blameFor(await readPod(cluster, name)) ?? { fault: "The stream to its pod was dropped." };
}

/** Holds one stream to the command loop of a running pod. Stopping the sandbox deletes the pod. */
export async function connectToPod(cluster: Cluster, name: string): Promise<Sandbox> {
  const [stdin, stdout, stderr] = [new PassThrough(), new PassThrough(), new PassThrough()];
  const socket = await withDeadline(
    new Exec(cluster.config).exec(
      cluster.namespace,
      name,
      RELAY_CONTAINER,
      RELAY_COMMAND,
      stdout,
      stderr,
      stdin,
      false,
    ),
  );
  const pings = setInterval(() => socket.ping(), PING_MS).unref();
  const unknown = (error: unknown) => ({ fault: `The cluster could not say why: ${reasonOf(error)}` });
  let isStopping = false;
  let ending: Promise<Blame | undefined> | undefined;
  // Asked at once, since the next command may come only after the pod has been cleared away.
  stdout.on("close", () => {
    if (!isStopping) ending = blameOnceReported(cluster, name).catch(unknown);
  });
  socket.on("close", () => {
    clearInterval(pings);
    stdout.end();
  });
  stderr.on("error", () => {});
  stdin.write("\n");

  return openChannel({
    stdin,
    stdout,
    stderr,
    blame: () => ending ?? readPod(cluster, name).then(blameFor, unknown),
    close() {
      isStopping = true;
      socket.terminate();
      return deletePod(cluster, name);
    },
  });
}
