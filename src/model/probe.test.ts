import { expect, test, vi } from "vitest";
import { scratchFolder } from "../../test/rig/bench.ts";
import { benchInProcess } from "../../test/rig/bench-in-process.ts";
import { startScriptedServer } from "../../test/rig/scripted-server.ts";

vi.mock("node:os", async (original) => ({
  ...(await original<object>()),
  release: () => "5.15.167.4-microsoft-standard-WSL2",
}));

test("under WSL, a dead endpoint stops a run before it starts, with its address, the cause and a hint", async () => {
  const server = await startScriptedServer(() => "");
  await server.close();
  const { exitCode, stderr } = await benchInProcess(
    ["router", "run", "--endpoint", server.endpoint],
    scratchFolder(),
  );
  expect(exitCode).toBe(2);
  for (const part of [server.endpoint, "ECONNREFUSED", "Under WSL"]) expect(stderr).toContain(part);
});
