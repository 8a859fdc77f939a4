import { z } from "zod";
import { defineTool, integerSchema, MAX_RESULT_CHARACTERS, ToolInputError } from "./tool.ts";

const DEFAULT_SECONDS = 60;
const MAX_SECONDS = 600;

export const run = defineTool(
  "run",
  `Run a bash command in the workspace. There is no network. It is killed after timeout_seconds (default ${DEFAULT_SECONDS}).`,
  { command: z.string(), timeout_seconds: integerSchema.optional() },
  async ({ command, timeout_seconds = 0 }, sandbox) => {
    if (command.trim() === "") throw new ToolInputError("command is empty. Provide a bash command.");
    const timeoutSeconds = timeout_seconds > 0 ? Math.min(timeout_seconds, MAX_SECONDS) : DEFAULT_SECONDS;
    const { exit, output, omitted } = await sandbox.exec(command, {
      timeoutSeconds,
      maxOutputBytes: MAX_RESULT_CHARACTERS,
    });
    const half = MAX_RESULT_CHARACTERS / 2;
    const gap = `\n[${omitted} bytes omitted. Filter the output, or redirect it to a file and read that.]\n`;
    const text = omitted > 0 ? output.subarray(0, half) + gap + output.subarray(half) : output.toString();
    const ending =
      exit === "timeout"
        ? `Timed out after ${timeoutSeconds} s. Increase timeout_seconds, or start a server in the background with &.`
        : `Exit code ${exit}${exit === 137 ? ": killed, possibly out of memory" : ""}.`;
    // Some servers cut a string at a NUL.
    return `${text.replaceAll("\0", "\ufffd")}${text === "" || text.endsWith("\n") ? "" : "\n"}[${ending}]`;
  },
);
