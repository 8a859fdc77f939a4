import { join } from "node:path";
import { execa } from "execa";
import { packageRoot } from "../../src/base/paths.ts";

export async function packInto(folder: string): Promise<string> {
  const { stdout } = await execa("npm", ["pack", "--silent", "--pack-destination", folder], {
    cwd: packageRoot,
  });
  return join(folder, stdout.trim());
}

/** `npm install -g` into a prefix of its own. */
export async function installGlobally(
  source: string,
  prefix: string,
): Promise<{ bin: string; folder: string }> {
  await execa(
    "npm",
    [
      "install",
      "--global",
      "--prefix",
      prefix,
      "--prefer-offline",
      "--no-audit",
      "--no-fund",
      "--prefer-offline",
      source,
    ],
    {
      cwd: prefix,
    },
  );
  return { bin: join(prefix, "bin/bench"), folder: join(prefix, "lib/node_modules/bench") };
}
