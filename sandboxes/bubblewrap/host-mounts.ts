import { existsSync, lstatSync, readlinkSync, realpathSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { isWithin } from "../../src/base/paths.ts";

type Mount = { path: string; kind: "bind" | "mask" | "directory" | "link" };

/** The directories and symbolic links that resolving `path` passes through, and then its target. */
function tracePath(path: string): Mount[] {
  const mounts: Mount[] = [];
  const components = path.split("/");
  let current = "/";
  for (let name = components.shift(); name !== undefined; name = components.shift()) {
    const next = join(current, name);
    if (lstatSync(next).isSymbolicLink()) {
      const target = readlinkSync(next);
      mounts.push({ path: next, kind: "link" });
      components.unshift(...target.split("/"));
      if (target.startsWith("/")) current = "/";
    } else {
      current = next;
      if (components.length > 0) mounts.push({ path: next, kind: "directory" });
    }
  }
  return [...mounts, { path: current, kind: "bind" }];
}

function formatMount({ path, kind }: Mount): string[] {
  if (kind === "bind") return ["--ro-bind-try", path, path];
  if (kind === "link") return ["--symlink", readlinkSync(path), path];
  // bubblewrap would otherwise create a mount's parent directories for their owner alone.
  if (kind === "directory") return ["--dir", path];
  return statSync(path).isDirectory() ? ["--tmpfs", path] : ["--ro-bind", "/dev/null", path];
}

/**
 * The bubblewrap arguments that make each of `visiblePaths` resolve as it does on the host, read-only, and expose
 * nothing else of the directories on the way. `hiddenPaths` are empty, except for the visible paths inside them.
 */
export function listHostMounts(visiblePaths: string[], hiddenPaths: string[]): string[] {
  const masks = hiddenPaths
    .filter(existsSync)
    .map((path): Mount => ({ path: realpathSync.native(path), kind: "mask" }));
  const traced = visiblePaths.filter(existsSync).flatMap(tracePath);
  const isBind = ({ kind }: Mount) => kind === "bind";
  // Where a path has several kinds, the later one wins.
  const byPath = new Map([...traced, ...masks, ...traced.filter(isBind)].map((mount) => [mount.path, mount]));

  const applied: Mount[] = [];
  for (const mount of [...byPath.values()].sort((a, b) => a.path.length - b.path.length)) {
    const enclosing = applied.findLast(
      ({ path, kind }) => (kind === "bind" || kind === "mask") && isWithin(path, dirname(mount.path)),
    );
    const isExposed = enclosing?.kind === "bind";
    if (mount.kind === "mask" && !isExposed) applied.push({ ...mount, kind: "directory" });
    else if (mount.kind === "mask" || !isExposed) applied.push(mount);
  }
  // A hidden path that is neither exposed nor on the way to a visible one is left out: its name is private too.
  const tracedPaths = new Set(traced.map(({ path }) => path));
  const needed = applied.filter(
    ({ path, kind }) => path !== "/" && (kind === "mask" || tracedPaths.has(path)),
  );
  return [
    ...needed.flatMap(formatMount),
    ...needed.flatMap(({ path, kind }) => (kind === "mask" ? ["--remount-ro", path] : [])),
  ];
}
