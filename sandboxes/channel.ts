import { randomBytes } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Readable, Writable } from "node:stream";
import pLimit from "p-limit";
import { packageRoot } from "../src/base/paths.ts";
import {
  type ExecOptions,
  type ExecResult,
  ResourceLimitError,
  type Sandbox,
  SandboxError,
  SPOOL,
  WORKSPACE,
} from "./sandbox.ts";

/** How long past a command's own time limit the loop may take to answer. */
const GRACE_SECONDS = 30;

/** The cap that the code in a sandbox ran into, or else what happened to the sandbox from outside. */
export type Blame = { cap: string } | { fault: string };

/** The held stream to one sandbox's command loop, however the back end reaches it. */
export type Connection = {
  stdin: Writable;
  stdout: Readable;
  stderr: Readable;
  /** After a death or hang: whose fault it was, if the back end can tell. */
  blame?(): Promise<Blame | undefined>;
  close(): Promise<void>;
};

/** The command line of a sandbox's first process. */
export function loopCommand(spool = SPOOL): string[] {
  const loop = readFileSync(join(packageRoot, "sandboxes/loop.sh"), "utf8");
  return ["bash", "--norc", "-c", loop, "bench-loop", WORKSPACE, spool];
}

/** Collects one reply, wherever the stream splits it. Returns the result once it is whole. */
export function replyReader(token: string): (chunk: Buffer) => ExecResult | undefined {
  const trailer = `${token}\n`;
  const chunks: Buffer[] = [];
  let recent = Buffer.alloc(0);
  return (chunk) => {
    chunks.push(chunk);
    recent = Buffer.concat([recent.subarray(-trailer.length), chunk]);
    if (!recent.includes(trailer)) return undefined;
    const frame = Buffer.concat(chunks);
    const start = frame.indexOf(`${token} `);
    const body = frame.indexOf("\n", start) + 1;
    const [, exit, size] = frame.toString("latin1", start, body - 1).split(" ");
    const output = frame.subarray(body, frame.lastIndexOf(trailer));
    const omitted = Math.max(0, Number(size) - output.length);
    return { exit: exit === "timeout" ? exit : Number.parseInt(exit ?? "", 10), output, omitted };
  };
}

export function openChannel(connection: Connection): Sandbox {
  const inTurn = pLimit(1);
  let pending: { onData(chunk: Buffer): void; onLoss(): void } | undefined;
  let loss: string | undefined;
  let diagnostics = "";
  let stopping: Promise<void> | undefined;
  let explanation: Promise<Error> | undefined;

  function lose(how: string) {
    loss ??= how;
    pending?.onLoss();
  }
  connection.stdout.on("data", (chunk) => pending?.onData(chunk));
  connection.stdout.on("close", () => lose("ended"));
  connection.stderr.on("data", (chunk) => {
    diagnostics = (diagnostics + chunk).slice(-1000);
  });
  for (const stream of [connection.stdin, connection.stdout]) stream.on("error", () => lose("ended"));

  function stop(): Promise<void> {
    lose("was stopped");
    stopping ??= connection.close().catch(() => {});
    return stopping;
  }

  async function explainLoss(): Promise<Error> {
    const blame = stopping ? undefined : await connection.blame?.().catch(() => undefined);
    await stop();
    if (blame && "fault" in blame) return new SandboxError(`The sandbox ${loss}. ${blame.fault}`);
    const cap = blame?.cap ?? (/fork: retry|cannot make child/.test(diagnostics) ? "process" : undefined);
    if (cap) return new ResourceLimitError(`The sandbox ${loss} at its ${cap} cap.`);
    return new SandboxError(`The sandbox ${loss} unexpectedly. ${diagnostics}`.trim());
  }

  async function request(verb: string, text: string, options: ExecOptions): Promise<ExecResult> {
    const { input = Buffer.alloc(0), timeoutSeconds = 120, maxOutputBytes = 2 ** 20 } = options;
    // A shell variable cannot hold a NUL, and one dropped there would shift every later byte.
    const script = Buffer.from(text.replaceAll("\0", ""));
    const token = randomBytes(12).toString("hex");
    const read = replyReader(token);
    const deadline = setTimeout(() => lose("hung"), (timeoutSeconds + GRACE_SECONDS) * 1000);
    const result = await new Promise<ExecResult | undefined>((resolve) => {
      if (loss) return resolve(undefined);
      let received = 0;
      pending = {
        onLoss: () => resolve(undefined),
        onData(chunk) {
          received += chunk.length;
          if (received > maxOutputBytes + 2 ** 20) return lose("flooded its channel");
          const reply = read(chunk);
          if (reply) resolve(reply);
        },
      };
      const header = [token, verb, timeoutSeconds.toFixed(3), maxOutputBytes, script.length, input.length];
      connection.stdin.write(Buffer.concat([Buffer.from(`\n@bench ${header.join(" ")}\n`), script, input]));
    });
    pending = undefined;
    clearTimeout(deadline);
    if (result) return result;
    // Every later request meets the same loss, and must not lay it at another door.
    explanation ??= explainLoss();
    throw await explanation;
  }

  return {
    exec: (script, options = {}) => inTurn(() => request("run", script, options)),
    killAll: async () => void (await inTurn(() => request("kill", "", {}))),
    stop,
    [Symbol.asyncDispose]: stop,
  };
}
