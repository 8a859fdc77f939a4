import { existsSync } from "node:fs";
import { mkdir, mkdtemp, rename, rm, symlink } from "node:fs/promises";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { execa } from "execa";
import which from "which";

export const RIG_CACHE = resolve(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "bench-test");

/**
 * Builds in a fresh folder and links `name` to it last, so an interrupted install is never used and two at
 * once do not mix. It is a link because a conda environment cannot be moved.
 */
export async function cached(name: string, build: (folder: string) => Promise<void>): Promise<string> {
  const link = join(RIG_CACHE, name);
  if (existsSync(link)) return link;
  await mkdir(RIG_CACHE, { recursive: true });
  const folder = await mkdtemp(`${link}.`);
  try {
    await build(folder);
  } catch (error) {
    await rm(folder, { recursive: true, force: true });
    throw error;
  }
  if (existsSync(link)) {
    await rm(folder, { recursive: true });
  } else {
    // Renaming also replaces a link whose folder was deleted.
    await symlink(folder, `${folder}.link`);
    await rename(`${folder}.link`, link);
  }
  return link;
}

/** Installs one of conda-forge's packages, and returns the folder that holds its programs. */
export async function installPackage(name: string, version: string, build = "*"): Promise<string> {
  const installed = await cached(`${name}-${version}`, async (folder) => {
    const micromamba = await which("micromamba", { nothrow: true });
    if (!micromamba) {
      throw new Error(
        `The tests install ${name} with micromamba, which is not on PATH. Install micromamba, then run them again.`,
      );
    }
    await execa(micromamba, [
      ...["create", "--yes", "--quiet", "--prefix", join(folder, "env")],
      ...["--override-channels", "--channel", "conda-forge", `${name}=${version}=${build}`],
    ]);
  });
  return join(installed, "env/bin");
}
