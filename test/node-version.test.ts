import { expect, test } from "vitest";
import { bench } from "./rig/bench.ts";

test("an older Node is refused with the required version", async () => {
  const script = 'Object.defineProperty(process.versions, "node", { value: "24.9.0" })';
  const env = { NODE_OPTIONS: `--import=data:text/javascript,${encodeURIComponent(script)}` };
  const { exitCode, stderr } = await bench(["--version"], { env });
  expect(stderr).toMatch(/^bench needs Node 26 or later, and .* is 24\.9\.0\./);
  expect(exitCode).toBe(2);
});
