import { z } from "zod";
import type { Sandbox } from "../../sandboxes/sandbox.ts";
import { type CommandOptions, type CommandResult, execInTime, runProgram } from "./gate-commands.ts";
import { type Database, openDatabase } from "./gate-database.ts";
import { type Expectation, expectThat } from "./gate-expect.ts";
import { type Queryable, queryHtml } from "./gate-html.ts";
import { random } from "./gate-random.ts";
import { type Server, type ServerOptions, startServer } from "./gate-server.ts";
import { GateFailure } from "./gates.ts";
import type { Task } from "./task.ts";

export type { Element } from "./gate-html.ts";
export type { Request, RequestOptions } from "./gate-http.ts";
export type { Reply } from "./gate-reply.ts";
export type { Gates } from "./gates.ts";
export type { CommandResult, Database, Server };

/** What a gate is handed. Everything happens inside the grading sandbox. */
export type GateTools = {
  /** Passes if this command does, by default the toolchain's build command. */
  build(command?: string): Promise<void>;
  /** Runs the toolchain's tests, and judges them by name. */
  test(): Promise<void>;
  /** Runs a bash command, or a program and its arguments. One that outlasts its time fails the gate. */
  run(command: string | string[], options?: CommandOptions): Promise<CommandResult>;
  /** Ends every other process, starts a server, and waits for an HTTP reply on its port. */
  start(command: string | string[], options?: ServerOptions): Promise<Server>;
  /** Reads a SQLite file. Kill the server first, or it may be in the middle of a write. */
  sqlite(path: string): Promise<Database>;
  /** Queries HTML that did not come as a reply. */
  html(text: string): Queryable;
  /** `what` names the value in a failure, and `output` is stored with it. */
  expect(what: string, seen: unknown, output?: string): Expectation;
  /** Fails the gate. Say what was expected and what was seen. */
  fail(message: string, output?: string): never;
  random: typeof random;
  /** zod, for the shapes that a reply's `json` takes. */
  z: typeof z;
};

/** Runs one of the toolchain's own commands, with its two streams as they were written. */
export async function runCommand(task: Pick<Task, "gateSeconds">, sandbox: Sandbox, command: string) {
  const { exitCode, output } = await execInTime(sandbox, command, {
    name: "the command",
    seconds: task.gateSeconds,
  });
  return { exitCode, output: output.toString() };
}

export function createGateTools(task: Task, sandbox: Sandbox, test: () => Promise<void>): GateTools {
  return {
    test,
    async build(command = task.toolchain.build) {
      const { exitCode, output } = await runCommand(task, sandbox, command);
      if (exitCode !== 0) throw new GateFailure("does not build", output);
    },
    run: (command, options) => runProgram(sandbox, command, { seconds: task.gateSeconds, ...options }),
    start: (command, options) => startServer(sandbox, command, options),
    sqlite: (path) => openDatabase(sandbox, path, task.gateSeconds),
    html: (text) => queryHtml(text, "the HTML", text),
    expect: expectThat,
    fail(message, output) {
      throw new GateFailure(message, output);
    },
    random,
    z,
  };
}
