import { UsageError } from "../src/base/errors.ts";
import { fingerprint } from "../src/base/hash.ts";
import { hashTree } from "../src/base/tree.ts";
import { identifyInstall } from "./runtimes/languages.ts";
import { listRanges } from "./runtimes/runtime.ts";
import type { Recipe } from "./sandbox.ts";

const REGISTRY = /^[a-z0-9][a-z0-9.-]*(:\d+)?(\/[a-z0-9][a-z0-9._-]*)*$/;

/** A registry as it starts an image's name, however it was pasted. */
export function parseRegistry(given: string): string {
  const registry = given
    .trim()
    .toLowerCase()
    .replace(/^https?:\/\/|\/+$/g, "");
  if (REGISTRY.test(registry)) return registry;
  throw new UsageError(
    `"${given.replace(/[^/]*@/, "")}" is not a registry. Give a host and path with no login or tag, such as registry.example.com/team.`,
  );
}

export function identifyImageRuntimes({ imageRuntimes }: Recipe): string[] {
  return listRanges(imageRuntimes).map(([name, range]) => identifyInstall(name, range));
}

/** The tag is a hash of all that goes into the image, so a name never comes to mean another toolchain. */
export function imageName(recipe: Recipe, registry?: string): string {
  const repo = `bench-${recipe.name.toLowerCase()}-toolchain`.replace(/[^a-z0-9]+/g, "-");
  return `${registry ? `${registry}/` : ""}${repo}:${fingerprint([hashTree(recipe.files), recipe.env, ...identifyImageRuntimes(recipe)])}`;
}
