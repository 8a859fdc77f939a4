import { mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { expect, onTestFinished, test } from "vitest";
import { bench, scratchFolder } from "../../test/rig/bench.ts";
import { startRecordingServer } from "../../test/rig/recording-server.ts";

const DISK_MEGABYTES = 8;

test.runIf(process.getuid?.() === 0).each([
  ["run", ["router", "run", "--model", "a"]],
  ["sweep", ["sweep", "--models", "a", "--instruments", "router"]],
])("a %s is not resumed while the disk is full, and no reply is lost", async (_, command) => {
  const server = await startRecordingServer();
  const cwd = scratchFolder();
  const results = join(cwd, "results");
  const filler = join(results, "zz-filler");
  mkdirSync(results);
  await execa("mount", ["-t", "tmpfs", "-o", `size=${DISK_MEGABYTES}m`, "tmpfs", results]);
  onTestFinished(() => execa("umount", [results]));
  const fillDisk = () =>
    expect(() => writeFileSync(filler, Buffer.alloc(DISK_MEGABYTES * 2 ** 20))).toThrow("ENOSPC");
  const runBench = (...args: string[]) =>
    bench([...command, "--limit", "4", "--endpoint", server.origin, ...args], { cwd });
  let chatCount = 0;
  server.onChat = () => {
    if (++chatCount === 1) fillDisk();
  };
  expect((await runBench()).exitCode).toBe(3);

  async function expectRefusal(...args: string[]) {
    const requestCount = server.requests.length;
    expect(await runBench("--resume", ...args)).toMatchObject({
      exitCode: 2,
      stderr: expect.stringMatching(/^Cannot write to results.*Free some disk space.*$/),
    });
    expect(server.requests).toHaveLength(requestCount);
  }
  // Only the released reserve is free.
  await expectRefusal();
  fillDisk();
  await expectRefusal();
  await expectRefusal(readdirSync(results).find((name) => name.includes(command[0])));

  rmSync(filler);
  expect([(await runBench("--resume")).exitCode, chatCount]).toEqual([0, 4]);
});
