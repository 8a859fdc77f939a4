import { existsSync, readFileSync } from "node:fs";
import { cpus, totalmem } from "node:os";
import { join } from "node:path";
import { execa } from "execa";
import { simpleGit } from "simple-git";
import { z } from "zod";
import { packageRoot } from "../base/paths.ts";
import type { Header } from "./records.ts";

export async function benchVersion(): Promise<Header["bench"]> {
  const manifest = JSON.parse(readFileSync(join(packageRoot, "package.json"), "utf8"));
  const { version } = z.object({ version: z.string() }).parse(manifest);
  // An installed copy may lie inside someone else's repository.
  if (!existsSync(join(packageRoot, ".git"))) return { version };
  try {
    const git = simpleGit(packageRoot);
    const [commit, status] = await Promise.all([git.revparse("HEAD"), git.status()]);
    return { version, commit, dirty: !status.isClean() };
  } catch {
    return { version };
  }
}

export async function describeThisMachine(): Promise<string> {
  const query = ["--query-gpu=name,memory.total", "--format=csv,noheader"];
  // With `cleanup`, execa would install signal handlers in the calling process.
  const gpus = await execa("nvidia-smi", query, { reject: false, timeout: 3000, cleanup: false });
  return [
    `${cpus()[0]?.model.trim() ?? "unknown CPU"} (${cpus().length} threads)`,
    `${Math.round(totalmem() / 2 ** 30)} GiB RAM`,
    ...(gpus.failed ? [] : gpus.stdout.split("\n").map((gpu) => gpu.replace(",", ""))),
    `${process.platform} ${process.arch}`,
  ].join(", ");
}
