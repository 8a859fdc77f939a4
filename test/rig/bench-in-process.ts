import { vi } from "vitest";
import { UsageError } from "../../src/base/errors.ts";
import { EXIT } from "../../src/cli/exit-codes.ts";
import { FLAGS } from "../../src/cli/flags.ts";
import { runCli } from "../../src/cli/program.ts";
import { scratchFolder } from "./bench.ts";

/** As `bench`, less the second that a process takes to start. It borrows this process, so run one at a time. */
export async function benchInProcess(
  args: string[],
  cwd = scratchFolder(),
  env: Record<string, string> = {},
) {
  const output = { stdout: "", stderr: "" };
  const spies = (["stdout", "stderr"] as const).map((name) =>
    vi.spyOn(process[name], "write").mockImplementation((text) => {
      output[name] += text;
      return true;
    }),
  );
  // Signal handlers would outlive the command.
  const on = vi.spyOn(process, "on").mockReturnThis();
  const settings = Object.values(FLAGS).flatMap(({ variable }) => variable ?? []);
  for (const name of ["API_KEY", "JUDGE_API_KEY", ...settings]) vi.stubEnv(name, undefined);
  for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value);
  const before = process.cwd();
  process.chdir(cwd);
  try {
    const exitCode = await runCli(args);
    return { ...output, exitCode };
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    return { ...output, stderr: output.stderr + error.message, exitCode: EXIT.badUsage };
  } finally {
    process.chdir(before);
    vi.unstubAllEnvs();
    for (const spy of [...spies, on]) spy.mockRestore();
  }
}
