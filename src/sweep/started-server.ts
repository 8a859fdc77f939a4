import { spawn } from "node:child_process";
import { once } from "node:events";
import { connect } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { RunHalted, UsageError } from "../base/errors.ts";
import { redactDiagnostic, registerCommandSecrets, registerSecret } from "../base/secrets.ts";
import { type TimeoutOptions, waitUntil } from "../base/wait.ts";
import { Endpoint } from "../model/endpoint.ts";
import { noteGroup, ORPHAN_SECONDS, signalGroup } from "./orphans.ts";
import type { Host, StartCommand } from "./plan.ts";

/** How long to wait for a stopped server to be gone. */
const STOP_SECONDS = 30;
const TAIL_CHARACTERS = 8000;

// The command leads a process group of its own. A watchdog in it waits for the end of a pipe that only bench holds.
// Descriptor 3 is left to the command's processes alone, so it closes when the last of them has ended.
const LAUNCHER = `exec 4<&0 </dev/null
(trap '' TERM; read -r _ <&4; kill -s TERM -- -$$; sleep ${ORPHAN_SECONDS}; kill -s KILL -- -$$) >/dev/null 2>&1 3>&- &
exec /bin/sh -c "$1" 4<&-`;

export type StartedServer = {
  /** How it ended and its last output, if it has ended. */
  getExitMessage(): string | undefined;
  stop(): Promise<void>;
};

export async function isListening(baseUrl: string): Promise<boolean> {
  const { hostname, port, protocol } = new URL(baseUrl);
  const socket = connect(Number(port || (protocol === "https:" ? 443 : 80)), hostname.replace(/[[\]]/g, ""));
  return once(socket, "connect", { signal: AbortSignal.timeout(2000) })
    .then(
      () => true,
      () => false,
    )
    .finally(() => socket.destroy());
}

export function createPortInUseError(baseUrl: string): UsageError {
  return new UsageError(
    `Something already answers at ${baseUrl}, and would be measured in place of what start serves. ` +
      "Stop it, or give start and endpoint another port.",
  );
}

/** Some builds of llama-server list a model that is still loading, and only /health says so. */
async function isReady(endpoint: Endpoint): Promise<boolean> {
  const statusOf = async (route: string) =>
    (await endpoint.request(route).catch(() => undefined))?.status ?? 503;
  return (await statusOf("models")) < 500 && (await statusOf("/health")) !== 503;
}

/** Runs `start` until the endpoint is ready. `keys` are variables for the command, which its output never shows. */
export async function startServer(
  { endpoint: baseUrl, apiKey }: Host,
  start: StartCommand,
  keys: Record<string, string | undefined>,
  timeout: TimeoutOptions,
): Promise<StartedServer> {
  if (await isListening(baseUrl)) throw createPortInUseError(baseUrl);
  const env = { ...process.env, ...keys };
  // Servers print their arguments and environment.
  Object.values(keys).forEach(registerSecret);
  registerCommandSecrets(start.command, env);
  const child = spawn("/bin/sh", ["-c", LAUNCHER, "sh", start.command], {
    cwd: start.cwd,
    env,
    detached: true,
    stdio: ["pipe", "pipe", "pipe", "pipe"],
  });
  await once(child, "spawn");
  const group = child.pid as number;
  const forgetGroup = noteGroup(group);
  let output = "";
  for (const stream of [child.stdout, child.stderr, child.stdio[3]]) {
    stream?.on("data", (chunk) => {
      output = (output + chunk).slice(-TAIL_CHARACTERS);
    });
  }
  const closed = new Promise((resolve) => child.once("close", resolve));
  const hasEnded = () => child.exitCode !== null || child.signalCode !== null;

  function formatOutputTail(): string {
    const lines = redactDiagnostic(output).trim().split("\n");
    // The first line may begin in the middle of a key.
    const whole = lines.slice(output.length < TAIL_CHARACTERS ? 0 : 1).slice(-10);
    return whole.join("") ? ` Its output ends:\n${whole.map((line) => `    ${line}`).join("\n")}` : "";
  }
  function getExitMessage(): string | undefined {
    if (!hasEnded()) return undefined;
    const advice = child.exitCode === 0 ? " It must run the server in the foreground." : "";
    return `Its start command ended with ${child.signalCode ?? `exit code ${child.exitCode}`}.${advice}${formatOutputTail()}`;
  }
  async function stop() {
    // Once the command has ended the watchdog has taken over, and in time the group's id may be another's.
    if (!hasEnded()) signalGroup(group, "SIGTERM");
    await Promise.race([closed, sleep(STOP_SECONDS * 1000, undefined, { ref: false })]);
    if (!hasEnded()) signalGroup(group, "SIGKILL");
    forgetGroup();
    if (await waitUntil(async () => !(await isListening(baseUrl)), { seconds: STOP_SECONDS })) return;
    throw new RunHalted(
      "unload",
      `${baseUrl} still answers after its start command was stopped. Stop that server.`,
    );
  }

  try {
    const endpoint = new Endpoint(baseUrl, apiKey);
    const isSettled = await waitUntil(async () => hasEnded() || (await isReady(endpoint)), timeout, 250);
    if (!hasEnded() && isSettled) return { getExitMessage, stop };
  } catch (error) {
    await stop();
    throw error;
  }
  const hasDied = hasEnded();
  await stop();
  throw new UsageError(
    (hasDied && getExitMessage()) ||
      `Nothing was ready at ${baseUrl} ${timeout.seconds} s after its start command. ` +
        `Check that the two name one port, or raise --http-timeout.${formatOutputTail()}`,
  );
}
