import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, test } from "vitest";
import { loadToolchain } from "../toolchains/toolchain.ts";
import { createPool } from "./pool.ts";
import { takingTurns } from "./turns.ts";

test("a sandbox is held back until the one before it stops, and a failed start takes no turn", async () => {
  const pool = createPool({ backend: "bubblewrap" });
  onTestFinished(() => pool.close());
  const go = await loadToolchain("go");
  const { start } = takingTurns(pool, 1);

  await expect(start({ ...go, boot: "exit 1" }, new Map())).rejects.toThrow();
  const first = await start(go, new Map());
  const second = start(go, new Map());
  expect(await Promise.race([second, sleep(1000, "held")])).toBe("held");
  await first.stop();
  expect((await (await second).exec("echo ready")).output.toString()).toBe("ready\n");
});
