// Runs in the installed skeleton of a project, given the folders of the project's own packages.
const fs = require("node:fs");
const { dirname, join, resolve } = require("node:path");

const LINKS = "/opt/bench/links";
const folders = process.argv.slice(2);

const list = (folder) => (fs.existsSync(folder) ? fs.readdirSync(folder) : []);
const isLink = (path) => fs.lstatSync(path).isSymbolicLink();

function manifestOf(folder) {
  const file = join(folder, "package.json");
  return fs.existsSync(file) ? fs.readFileSync(file, "utf8") : undefined;
}

const byPath = new Map(folders.map((folder) => [resolve(folder), folder]));
const byManifest = new Map(folders.map((folder) => [manifestOf(folder), folder]));
byManifest.delete(undefined);

/** Points each link to an own package, and each copy of one, at the source in the sandbox's workspace. */
function pointAtSource(modules) {
  for (const name of list(modules)) {
    const path = join(modules, name);
    const own = isLink(path)
      ? byPath.get(resolve(dirname(path), fs.readlinkSync(path)))
      : byManifest.get(manifestOf(path));
    if (own !== undefined) {
      fs.rmSync(path, { recursive: true });
      fs.symlinkSync(join("/workspace", own), path);
    } else if (fs.lstatSync(path).isDirectory()) {
      pointAtSource(/^(@[^@]+|\.pnpm|\.bun|node_modules)$/.test(name) ? path : join(path, "node_modules"));
    }
  }
}

fs.mkdirSync(LINKS);
for (const folder of folders) {
  const modules = join(folder, "node_modules");
  pointAtSource(modules);
  // A real folder of links, since tools keep their caches in it.
  for (const name of list(modules).filter((each) => each !== ".cache")) {
    fs.mkdirSync(join(LINKS, modules), { recursive: true });
    fs.symlinkSync(resolve(modules, name), join(LINKS, modules, name));
  }
}
