import { symlinkSync } from "node:fs";
import { join } from "node:path";
import Docker from "dockerode";
import { expect, test } from "vitest";
import { scratchFolder } from "../test/rig/bench.ts";
import { findEngine } from "./docker-engine.ts";
import { removeContainer } from "./docker-removal.ts";

test("a container that could not be removed while the engine was away goes with the next", async () => {
  const { docker } = await findEngine();
  const create = () => docker.createContainer({ Image: "debian:trixie-slim", Cmd: ["true"] });
  const [first, second] = [await create(), await create()];
  const socketPath = join(scratchFolder(), "docker.sock");

  await removeContainer(new Docker({ socketPath, host: undefined }).getContainer(first.id));
  expect(await first.inspect()).toMatchObject({ Id: first.id });
  symlinkSync(docker.modem.socketPath, socketPath);
  await removeContainer(second);
  for (const container of [first, second])
    await expect(container.inspect()).rejects.toMatchObject({ statusCode: 404 });
});
