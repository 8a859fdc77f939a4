import { codeOf, ItemError, UsageError } from "../base/errors.ts";
import { registerCommandSecrets } from "../base/secrets.ts";
import { EXIT } from "./exit-codes.ts";
import { log } from "./output.ts";
import { runCli } from "./program.ts";

// npm runs scripts in the package's folder, but paths and .env are relative to where the user is.
if (process.env.npm_lifecycle_event === "start" && process.env.INIT_CWD) process.chdir(process.env.INIT_CWD);

// A closed pipe, as in `bench … | head`, or a log on a full disk, must not end a night's run.
for (const stream of [process.stdout, process.stderr]) {
  stream.on("error", (error) => {
    if (!["EPIPE", "EIO", "ENOSPC"].includes(codeOf(error) ?? "")) throw error;
  });
}

const code = await runCli(process.argv.slice(2)).catch((error) => {
  const isExpected = error instanceof UsageError || error instanceof ItemError;
  // A usage error may quote an argument that was never parsed as a setting.
  registerCommandSecrets(process.argv.slice(2).join(" "));
  log(isExpected ? error.message : `bench failed: ${error?.stack ?? error}`);
  return error instanceof UsageError ? EXIT.badUsage : EXIT.incomplete;
});

// A server that never answered may still hold a socket open, so leave as soon as the output is written.
await Promise.all(
  [process.stdout, process.stderr].map((stream) => new Promise((done) => stream.write("", done))),
);
process.exit(code);
