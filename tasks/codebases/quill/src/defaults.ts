import type { Config, Fields } from "./types.ts";

/** The defaults that apply to a file, from its outermost folder inwards. */
export function defaultsFor(path: string, config: Config): Fields[] {
  const folders = path.split("/").slice(0, -1);
  return folders
    .map((_, depth) => folders.slice(0, depth + 1).join("/"))
    .filter((folder) => Object.hasOwn(config.defaults, folder))
    .map((folder) => config.defaults[folder]);
}
