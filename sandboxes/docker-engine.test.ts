import { expect, test } from "vitest";
import { sha256 } from "../src/base/hash.ts";
import { bench, scratchFolder } from "../test/rig/bench.ts";
import { engineAddresses } from "./docker-engine.ts";

test("DOCKER_HOST comes first, then the current context", () => {
  const DOCKER_CONFIG = scratchFolder({
    "config.json": '{"currentContext": "colima"}',
    [`contexts/meta/${sha256("colima")}/meta.json`]: '{"Endpoints": {"docker": {"Host": "unix:///c.sock"}}}',
  });
  expect(engineAddresses({ DOCKER_CONFIG })).toEqual([{ host: "unix:///c.sock" }]);
  expect(engineAddresses({ DOCKER_CONFIG, DOCKER_HOST: "unix:///h.sock" })).toEqual([
    { host: "unix:///h.sock" },
  ]);
  expect(() => engineAddresses({ DOCKER_CONFIG, DOCKER_CONTEXT: "gone" })).toThrow(
    'context "gone" does not exist',
  );
});

test("an engine that does not answer is named", async () => {
  const DOCKER_HOST = `unix://${scratchFolder()}/none.sock`;
  const result = await bench(["setup", "go", "--sandbox", "docker"], { env: { DOCKER_HOST } });
  expect(result).toMatchObject({ exitCode: 2, stderr: expect.stringContaining(`Tried ${DOCKER_HOST}`) });
});
