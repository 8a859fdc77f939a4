import { defineConfig } from "vitest/config";
import { LongFirstSequencer } from "./test/rig/sequencer.ts";

const exclude = ["**/node_modules/**", "**/fixtures/**", "tasks/**", "work/**", "results/**"];

function project(name: string, options = {}) {
  const timeouts = { testTimeout: 900_000, hookTimeout: 900_000 };
  const include = [`**/*.${name}.test.ts`];
  return { test: { name, include, exclude, setupFiles: ["test/rig/each-file.ts"], ...timeouts, ...options } };
}

const globalSetup = ["test/rig/global-setup.ts"];

// These run only inside the test cluster's namespaces, where test/kubernetes.sandbox.test.ts starts them.
const inCluster = project("kube", {
  include: ["**/*.kube.test.ts", "sandboxes/contract.sandbox.test.ts"],
  setupFiles: ["test/rig/each-file.ts", "test/rig/kube-each-file.ts"],
});

export default defineConfig({
  test: {
    maxWorkers: process.env.TEST_CLUSTER ? 3 : 4,
    sequence: { sequencer: LongFirstSequencer },
    projects: process.env.TEST_CLUSTER
      ? [inCluster]
      : [
          project("sandbox", { globalSetup }),
          // The fast subset: no sandbox and no model server.
          project("unit", {
            include: ["**/*.test.ts"],
            exclude: [...exclude, "**/*.{kube,sandbox,server}.test.ts"],
            testTimeout: 120_000,
          }),
          project("server", { globalSetup }),
        ],
  },
});
