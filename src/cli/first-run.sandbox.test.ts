import { join } from "node:path";
import { execa } from "execa";
import { beforeAll, describe, expect, test } from "vitest";
import { installRequirements } from "../../test/rig/system-packages.ts";
import { packageRoot } from "../base/paths.ts";

/** The default ports are tried only in a network of the test's own, where nothing but its servers can answer. */
async function benchWith(ports, ...args) {
  const script = [
    join(packageRoot, "node_modules/.bin/jiti"),
    join(packageRoot, "test/rig/in-private-network.ts"),
  ];
  const asRoot = process.getuid() === 0 ? [] : ["--map-root-user"];
  return JSON.parse((await execa("unshare", ["--net", ...asRoot, ...script, ports, ...args])).stdout);
}

describe.runIf(process.platform === "linux")("a first run", () => {
  beforeAll(() => installRequirements("ip"));

  test("with no endpoint runs the reference control, says so, and shows how to attach a model", async () => {
    const { exitCode, stdout, stderr } = await benchWith("");
    expect(exitCode).toBe(0);
    expect(stdout).toMatch(/Score 100% on 3 items.*scripted control. This is no model's score/s);
    expect(stderr).toContain("--endpoint HOST:PORT");
  });

  test("finds the local endpoint", async () => {
    const { exitCode, stdout } = await benchWith("11434", "--json", "--limit", "1", "--toolchain", "go");
    expect([exitCode, JSON.parse(stdout)]).toMatchObject([
      0,
      { model: "scripted", score: 0, control: false },
    ]);
  });

  test("lists several and asks for one", async () => {
    expect(await benchWith("1234,8080")).toMatchObject({
      exitCode: 2,
      stderr: expect.stringMatching(/:1234.*:8080.*--endpoint/s),
    });
  });

  test("but an explicit run never falls back to a control", async () => {
    expect(await benchWith("", "agentic-fix", "run")).toMatchObject({
      exitCode: 2,
      stdout: "",
      stderr: expect.stringContaining("No model server answers"),
    });
  });
});
