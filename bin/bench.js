#!/usr/bin/env -S node --
// Without the --, Node also interprets --env-file among our arguments, and applies that file's NODE_OPTIONS.
import { readFileSync } from "node:fs";
import { join } from "node:path";

// npm only warns about `engines`. This runs before any dependency loads, since an older Node fails inside one.
const { engines } = JSON.parse(readFileSync(new URL("../package.json", import.meta.url), "utf8"));
const requiredMajor = Number(engines.node.replace(">=", ""));
if (Number.parseInt(process.versions.node, 10) < requiredMajor) {
  console.error(
    `bench needs Node ${requiredMajor} or later, and ${process.execPath} is ${process.versions.node}. Install it from https://nodejs.org.`,
  );
  process.exit(2);
}

const { default: envPaths } = await import("env-paths");
const { createJiti } = await import("jiti");

// Users' gates.ts must load at run time anyway, so the whole package runs from source.
const jiti = createJiti(import.meta.url, {
  fsCache: join(envPaths("bench", { suffix: "" }).cache, "jiti"),
});
await jiti.import("../src/cli/main.ts");
