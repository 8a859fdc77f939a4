// A container's stdout and stderr are copied to the pod's log, and those of `exec` are not. But the command loop must
// be PID 1, and `kill -9 -1` in the sandbox would end any `exec` process beside it. So the loop uses FIFOs, and an
// `exec` process in a second container relays them.
import { loopCommand } from "../channel.ts";
import { type Limits, SPOOL } from "../sandbox.ts";

export const RELAY_CONTAINER = "relay";

/** The relay runs as the sandbox's user, so these count towards its RLIMIT_NPROC. */
const RELAY_PROCESS_COUNT = 4;
const CONNECT_TIMEOUT_SECONDS = 300;

const FIFOS = "requests replies diagnostics session";
const WAIT_FOR_FIFOS = `cd ${SPOOL}; until [[ -p session ]]; do sleep 0.02; done`;

/** Makes `fifo` stdin once a line arrives on it, and fails if bench dies before it sends one. */
const acceptConnection = (fifo: string) =>
  `exec 3<>${fifo} && read -t ${CONNECT_TIMEOUT_SECONDS} -u 3 && exec </dev/fd/3 3<&-`;

const buildBashCommand = (...lines: string[]) => ["bash", "--norc", "-c", lines.join("\n")];

/** Holds no descriptor of the pod's log once the loop starts, so no command can write there through /proc/1/fd. */
export function buildSandboxCommand({ processes }: Limits): string[] {
  const prelude = buildBashCommand(
    `set -e; unset "\${!KUBERNETES_@}"; ulimit -c 0 -u ${processes + RELAY_PROCESS_COUNT}`,
    WAIT_FOR_FIFOS,
    `${acceptConnection("requests")} || exit`,
    `exec 2>diagnostics >replies; rm ${FIFOS}; exec "$@"`,
  );
  return [...prelude, "bench", ...loopCommand()];
}

/** The relay container's PID 1. It exits with RELAY_COMMAND, so that the pod terminates when either side does. */
export const RELAY_INIT_COMMAND = buildBashCommand(
  `cd ${SPOOL} && mkfifo ${FIFOS} && ${acceptConnection("session")} && exec cat >/dev/null`,
);

/** Started by `exec`. The loop reads EOF when the stream closes, and the stream closes when the loop exits. */
export const RELAY_COMMAND = buildBashCommand(
  WAIT_FOR_FIFOS,
  "exec 4>session; echo >&4",
  "cat <&0 >requests 4>&- &",
  "cat diagnostics >&2 4>&- &",
  "exec cat replies",
);
