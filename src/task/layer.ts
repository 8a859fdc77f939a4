import { existsSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { z } from "zod";
import { UsageError } from "../base/errors.ts";
import { displayPath, isFolder, isWithin } from "../base/paths.ts";
import { filterTree, overlay, readTree, type Tree } from "../base/tree.ts";
import { readUserYaml } from "../base/user-files.ts";
import { pathSchema } from "./patch.ts";

/** Files to lay over others, and the paths to delete from those first. */
export type Layer = Tree & { readonly deleted?: string[] };

export function layerOf(files: Tree, deleted: string[]): Layer {
  return deleted.length > 0 ? Object.assign(new Map(files), { deleted: deleted.toSorted() }) : files;
}

export function lay(bottom: Tree, layer: Layer): Tree {
  const deleted = new Set(layer.deleted);
  return overlay(deleted.size > 0 ? filterTree(bottom, (path) => !deleted.has(path)) : bottom, layer);
}

export const deletedSchema = z.array(pathSchema).default([]);

export function requireDeletable(tree: Tree, { deleted = [] }: Layer, source: string): void {
  const absent = deleted.find((path) => !tree.has(path));
  if (absent) throw new UsageError(`${source}: there is no file ${absent} to delete. Check its path.`);
}

/** Marks a base that holds, in files/, only what differs from another base. */
export const LAYER_FILE = "layer.yaml";

const layerSchema = z.strictObject({
  base: z.string().trim().optional(),
  deleted: deletedSchema,
});

export const isLayer = (folder: string) => existsSync(join(folder, LAYER_FILE));

/** `name` is a path from `folder`, found in the file `source`. */
export function findBase(name: string, folder: string, source: string): string {
  const base = resolve(folder, name.replaceAll("\\", "/"));
  if (!isFolder(base)) {
    throw new UsageError(
      `${source}: the base ${displayPath(base)} is not a folder. Give its path from this file's folder.`,
    );
  }
  if (isWithin(base, folder) || /^(hidden|reference)$/i.test(basename(base))) {
    throw new UsageError(
      `${source}: the base would show the model hidden/ or reference/. Move the task out of it.`,
    );
  }
  return base;
}

/** Reads each base once, so that tasks share its files. A loop, since a history may have thousands of layers. */
export function baseReader(): (folder: string) => Tree {
  const known = new Map<string, Tree>();
  return (top) => {
    const pending = new Map<string, z.infer<typeof layerSchema>>();
    let folder: string | undefined = top;
    while (folder && !known.has(folder) && isLayer(folder)) {
      const file = join(folder, LAYER_FILE);
      if (pending.has(folder))
        throw new UsageError(`${displayPath(file)}: the bases go in a circle. Name another base.`);
      const layer = readUserYaml(file, layerSchema);
      pending.set(folder, layer);
      folder = layer.base && findBase(layer.base, folder, displayPath(file));
    }
    if (folder && !known.has(folder)) known.set(folder, readTree(folder));

    let files = known.get(folder ?? "") ?? new Map();
    for (const [each, { deleted }] of [...pending].reverse()) {
      const layer = layerOf(readTree(join(each, "files")), deleted);
      requireDeletable(files, layer, displayPath(join(each, LAYER_FILE)));
      files = lay(files, layer);
      known.set(each, files);
    }
    return files;
  };
}
