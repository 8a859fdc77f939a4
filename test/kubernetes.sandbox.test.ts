import { execa } from "execa";
import { expect, onTestFinished, test } from "vitest";
import { startCluster } from "./rig/kube-cluster.ts";

test("the contract suite and every *.kube.test.ts pass inside a real Kubernetes", async () => {
  const { enter, env, stop } = await startCluster(["go", "go-sqlite"]);
  onTestFinished(stop);
  const [program, ...args] = [...enter, "node_modules/.bin/vitest", "run", "--reporter=verbose"];
  const { exitCode, all } = await execa(program, args, { env, all: true, reject: false });
  process.stderr.write(`${all}\n`);
  expect(exitCode).toBe(0);
}, 1_500_000);
