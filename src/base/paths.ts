import { existsSync, statSync } from "node:fs";
import { isAbsolute, join, relative, sep } from "node:path";
import { fileURLToPath } from "node:url";
import envPaths from "env-paths";

export const packageRoot = join(fileURLToPath(import.meta.url), "../../..");

export function cachePath(...parts: string[]): string {
  return join(envPaths("bench", { suffix: "" }).cache, ...parts);
}

/** True for the folder itself too. */
export function isWithin(folder: string, path: string): boolean {
  const route = relative(folder, path);
  return route.split(sep)[0] !== ".." && !isAbsolute(route);
}

/** The path as a user would type it from the current folder. */
export function displayPath(path: string): string {
  return isWithin(process.cwd(), path) ? relative(process.cwd(), path) || "." : path;
}

/** False too for a path that cannot be followed, which whoever reads it will then report. */
export function isFolder(path: string): boolean {
  return existsSync(path) && statSync(path).isDirectory();
}
