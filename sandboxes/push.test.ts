import { once } from "node:events";
import { chmodSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { delimiter, join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { scratchFolder } from "../test/rig/bench.ts";
import { imageName } from "./image-name.ts";
import { pushImage } from "./push.ts";

test("a generated toolchain that shares another's image is pushed under its own name", async () => {
  const folder = scratchFolder({ docker: '#!/bin/sh\necho "$@" >>"$0.log"\n' });
  chmodSync(join(folder, "docker"), 0o755);
  const answers = { "/version": { Version: "1" }, "/images/json": [{ Id: "sha256:shared" }] };
  const engine = createServer(({ url = "" }, response) => {
    const answer = answers[url.split("?")[0]];
    response.writeHead(answer ? 200 : 404).end(JSON.stringify(answer ?? {}));
  }).listen(join(folder, "engine.sock"));
  await once(engine, "listening");
  vi.stubEnv("DOCKER_HOST", `unix://${folder}/engine.sock`);
  vi.stubEnv("PATH", folder + delimiter + process.env.PATH);
  onTestFinished(() => {
    vi.unstubAllEnvs();
    engine.close();
  });

  const recipe = {
    name: "shop-0123456789ab",
    files: new Map(),
    env: {},
    imageRuntimes: {},
    boot: "",
    version: "",
  };
  const name = imageName(recipe, "registry.invalid");
  expect(await pushImage(recipe, "registry.invalid", new AbortController().signal)).toBe(name);
  expect(readFileSync(join(folder, "docker.log"), "utf8")).toBe(
    `tag sha256:shared ${name}\npush --quiet ${name}\nrmi ${name}\n`,
  );
});
