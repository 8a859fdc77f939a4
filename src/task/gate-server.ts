import { randomInt } from "node:crypto";
import type { Sandbox } from "../../sandboxes/sandbox.ts";
import { ItemSkipped } from "../base/errors.ts";
import { shellQuote } from "../base/text.ts";
import { execInTime, scratchPath, toScript, type Variables } from "./gate-commands.ts";
import { CURL, type Request, type RequestOptions, sendRequests, urlOf } from "./gate-http.ts";
import type { Reply } from "./gate-reply.ts";
import { GateFailure } from "./gates.ts";

export type ServerOptions = {
  env?: Variables;
  /** By default a random one. The command finds it in $PORT. */
  port?: number;
  /** Any HTTP reply at this path, whatever its status, shows that the server is up. */
  path?: string;
  /** How long it may take to start. */
  seconds?: number;
};

type Verb = (path: string, options?: RequestOptions) => Promise<Reply>;

/** Redirects are not followed, and no cookie is kept. */
export type Server = Record<"get" | "post" | "put" | "patch" | "delete", Verb> & {
  /** Sends them all at the same moment. The replies are in the same order. */
  all(requests: Request[]): Promise<Reply[]>;
  /** SIGKILL, for every process in the sandbox. */
  kill(): Promise<void>;
  /** Kills it, and starts it again with the same command and variables. */
  restart(): Promise<void>;
};

const DEFAULT_SECONDS = 60;
const [NO_CURL, EXITED, SILENT] = [10, 11, 12];

/** Below the ports that Linux hands to clients. */
const randomPort = () => randomInt(20_000, 32_000);

/** Whatever ran before, even a process that detached itself, can then neither answer nor hold a lock. */
async function killEverything(sandbox: Sandbox): Promise<void> {
  await sandbox.killAll();
  // A killed process keeps its files until its last thread is a zombie. The sleepers are the command loop's shells.
  await sandbox.exec(
    `for thread in /proc/[0-9]*/task/*; do
      until [[ $thread == /proc/$$/* ]] || ! read -r stat <$thread/stat || [[ $stat == *') '[SZ]' '* ]]; do
        sleep 0.01
      done
    done 2>/dev/null`,
    { timeoutSeconds: 10 },
  );
}

async function launch(sandbox: Sandbox, command: string | string[], options: ServerOptions) {
  const { env, port = randomPort(), path = "/", seconds = DEFAULT_SECONDS } = options;
  const [logFile, exitFile] = [scratchPath("server.log"), scratchPath("server.exit")];
  await killEverything(sandbox);
  const { exitCode, output } = await execInTime(
    sandbox,
    // A server that takes the request and drops it (52, 56) is up, as no plan need mention this route.
    // `%{exitcode}`, on which requests depend, came with curl 7.75.
    `[[ $(${CURL} --write-out '%{exitcode}' file:///dev/null 2>/dev/null) =~ ^[0-9]+$ ]] || exit ${NO_CURL}
    { (\n${toScript(command, { PORT: port, ...env })}\n); echo $? >${exitFile}; } >${logFile} 2>&1 </dev/null &
    SECONDS=0
    give_up() { tail -c 6000 ${logFile}; exit $1; }
    until ${CURL} --noproxy '*' --globoff --head --max-time ${seconds} ${shellQuote(urlOf(port, path))} >/dev/null || (($? == 52 || $? == 56)); do
      [[ -s ${exitFile} ]] && cat ${exitFile} && give_up ${EXITED}
      ((SECONDS > ${Math.ceil(seconds)})) && give_up ${SILENT}
      sleep 0.05
    done`,
    { name: "the server's start", seconds: 2 * seconds + 10 },
  );
  if (exitCode === 0) return { port, logFile };
  if (exitCode === NO_CURL) {
    throw new ItemSkipped(
      "no_toolchain",
      "The task's gates need curl 7.75 or later in the sandbox. " +
        "Install it on this machine for bubblewrap, or in the toolchain's Dockerfile for Docker.",
    );
  }
  const [, status, log = output.toString()] =
    (exitCode === EXITED && /^(\d+)\n(.*)/s.exec(output.toString())) || [];
  const seen = status ? `it exit with code ${status}` : `no reply to HEAD ${path} in ${seconds} s`;
  throw new GateFailure(
    `expected the server to answer on ${options.port ? `port ${port}` : "$PORT"}, saw ${seen}`,
    log,
  );
}

/** Ends every other process first, so that only this one can answer. */
export async function startServer(
  sandbox: Sandbox,
  command: string | string[],
  options: ServerOptions = {},
): Promise<Server> {
  let running = await launch(sandbox, command, options);
  const all = (requests: Request[]) => sendRequests(sandbox, running, requests);
  const verb =
    (method: string): Verb =>
    async (path, request) =>
      (await all([{ ...request, method, path }]))[0] as Reply;
  return {
    get: verb("GET"),
    post: verb("POST"),
    put: verb("PUT"),
    patch: verb("PATCH"),
    delete: verb("DELETE"),
    all,
    kill: () => killEverything(sandbox),
    async restart() {
      running = await launch(sandbox, command, options);
    },
  };
}
