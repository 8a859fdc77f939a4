import { join, posix } from "node:path";
import glob from "fast-glob";
import { stringify } from "yaml";
import { filterTree, isSameEntry, type Tree, textFile } from "../../base/tree.ts";
import { baseReader, LAYER_FILE, type Layer, layerOf } from "../../task/layer.ts";
import type { OutFolder } from "../out-folder.ts";

/** The layer that turns one tree into the other. */
export function difference(from: Tree, to: Tree): Layer {
  return layerOf(
    filterTree(to, (path, entry) => !isSameEntry(from.get(path), entry)),
    [...from.keys()].filter((path) => !to.has(path)),
  );
}

/** `route` leads there from a task's folder. */
type Stored = { route: string; files: Tree };

const findLayers = (out: OutFolder, name: string) =>
  glob.sync(`.shared/*/${name}/${LAYER_FILE}`, { cwd: out.path, stats: true });

/** Whether an earlier run got as far as a task. */
export const hasBases = (out: OutFolder) => findLayers(out, "*").length > 0;

/** Where an earlier run left off. */
function newestBase(out: OutFolder, name: string): Stored | undefined {
  const [newest] = findLayers(out, glob.escapePath(name)).sort(
    (a, b) => (b.stats?.mtimeMs ?? 0) - (a.stats?.mtimeMs ?? 0),
  );
  const folder = newest && posix.dirname(newest.path);
  return folder ? { route: `../${folder}`, files: baseReader()(join(out.path, folder)) } : undefined;
}

/**
 * Stores each version of a codebase as a layer over the last, and returns its path from a task's folder.
 * Together they take the room of one version and of what the history changed, however far it drifts.
 */
export function baseWriter(out: OutFolder): (name: string, files: Tree) => string {
  const latest = new Map<string, Stored>();
  return (name, files) => {
    const below = latest.get(name) ?? newestBase(out, name);
    const layer = difference(below?.files ?? new Map(), files);
    if (below && layer.size === 0 && !layer.deleted) return below.route;
    // Layers lie side by side, each at <hash>/<name>.
    const base = below && ["..", "..", ...below.route.split("/").slice(-2)].join("/");
    const route = out.share(
      name,
      new Map([
        [LAYER_FILE, textFile(stringify({ base, deleted: layer.deleted }))],
        ...[...layer].map(([path, entry]) => [`files/${path}`, entry] as const),
      ]),
    );
    latest.set(name, { route, files });
    return route;
  };
}
