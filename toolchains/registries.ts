import { REGISTRY_NAMES, type RegistryName } from "../sandboxes/host-network.ts";
import { LANGUAGES } from "../sandboxes/runtimes/languages.ts";
import { listRanges, type RuntimeRanges } from "../sandboxes/runtimes/runtime.ts";
import type { Tree } from "../src/base/tree.ts";

const CLIENTS: Record<RegistryName, string> = {
  cargo: "cargo",
  go: "go",
  npm: "npm|npx|pnpm|yarn|bun|corepack",
  pip: "pip3?|python3? -m pip",
};

/** The registries of a toolchain that lists none: its runtimes', and those whose client its setup.sh calls. */
export function inferRegistries(runtimes: RuntimeRanges, files: Tree): RegistryName[] {
  const script =
    files
      .get("setup.sh")
      ?.bytes.toString()
      .replace(/(^|\s)#.*/g, "") ?? "";
  const ofRuntimes = listRanges(runtimes).map(([language]) => LANGUAGES[language].registry);
  const isCalled = (name: RegistryName) =>
    new RegExp(
      `(^|[;&|(]|\\b(then|do|else) )[ \\t]*(\\w+=\\S* )*([\\w./-]*/bin/)?(${CLIENTS[name]})\\s`,
      "m",
    ).test(script);
  return REGISTRY_NAMES.filter((name) => ofRuntimes.includes(name) || isCalled(name));
}
