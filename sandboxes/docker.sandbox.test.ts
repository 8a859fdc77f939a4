import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer, request } from "node:http";
import { join } from "node:path";
import { Readable } from "node:stream";
import Docker from "dockerode";
import { expect, onTestFinished, test, vi } from "vitest";
import { ownerTag } from "../src/base/owner.ts";
import { textFile } from "../src/base/tree.ts";
import { scratchFolder } from "../test/rig/bench.ts";
import { BASE_IMAGE } from "../test/rig/docker-engine.ts";
import { loadToolchain } from "../toolchains/toolchain.ts";
import { openDocker } from "./docker.ts";
import { findEngine } from "./docker-engine.ts";
import { packTree } from "./files.ts";
import { createPool } from "./pool.ts";
import { DEFAULT_LIMITS, OWNER_LABEL, SPOOL, WORKSPACE } from "./sandbox.ts";

const go = await loadToolchain("go");
const { docker, host } = await findEngine();
const watch = { log() {}, signal: new AbortController().signal };

/** An image with no files and no labels. */
async function loadEmptyImage(name: string) {
  const { Arch: architecture } = await docker.version();
  const config = {
    architecture,
    os: "linux",
    author: name,
    config: { Cmd: ["none"] },
    rootfs: { type: "layers", diff_ids: [] },
  };
  const files = {
    "config.json": config,
    "manifest.json": [{ Config: "config.json", RepoTags: [name], Layers: [] }],
  };
  const archive = await packTree(
    new Map(Object.entries(files).map(([path, data]) => [path, textFile(JSON.stringify(data))])),
  );
  await once((await docker.loadImage(Readable.from([archive]))).resume(), "end");
  onTestFinished(() => docker.getImage(name).remove());
}

test("clearing up removes a dead run's container, and none that is a live run's or not ours", async () => {
  const Image = `bench-test-${randomUUID()}:latest`;
  await loadEmptyImage(Image);
  const dead = ownerTag.replace(/\d+$/, "1");
  const labels = [{ [OWNER_LABEL]: dead }, { [OWNER_LABEL]: ownerTag }, { [OWNER_LABEL]: "" }, {}];
  const containers = await Promise.all(labels.map((Labels) => docker.createContainer({ Image, Labels })));
  onTestFinished(() => Promise.allSettled(containers.map((container) => container.remove())));
  await (await openDocker()).removeLeftovers();
  const found = await Promise.allSettled(containers.map((container) => container.inspect()));
  expect(found.map(({ status }) => status === "fulfilled")).toEqual([false, true, true, true]);
});

test("an image holds no spool, which Podman would copy into each sandbox as root's", async () => {
  const name = `test-${randomUUID()}`;
  const files = new Map([["Dockerfile", textFile(`FROM ${BASE_IMAGE}\nLABEL test=${name}`)]]);
  const { id } = await (await openDocker()).provide(
    { ...go, name, files, runtimes: {}, imageRuntimes: {} },
    watch,
  );
  const container = await docker.createContainer({ Image: id, Cmd: ["true"] });
  onTestFinished(async () => {
    await container.remove();
    const images = await docker.listImages({ filters: { label: [`test=${name}`] } });
    for (const tag of images.flatMap(({ RepoTags }) => RepoTags ?? [])) await docker.getImage(tag).remove();
  });
  await container.infoArchive({ path: WORKSPACE });
  await expect(container.infoArchive({ path: SPOOL })).rejects.toMatchObject({ statusCode: 404 });
});

test("an image for another processor than the engine's is warned about and recorded", async () => {
  async function provide() {
    const lines: string[] = [];
    const pool = createPool({ backend: "docker", log: (line) => lines.push(line) });
    const { version } = await pool.provide(go).finally(() => pool.close());
    return [version, lines.join()].map((text) => text.includes("emulated"));
  }
  expect(await provide()).toEqual([false, false]);
  const own = await docker.version();
  const spy = vi.spyOn(Docker.prototype, "version").mockResolvedValue({ ...own, Arch: "s390x" });
  onTestFinished(() => spy.mockRestore());
  expect(await provide()).toEqual([true, true]);
});

test.each(["/version", "/info", "/containers/json", "/containers/create"])(
  "an engine that never answers %s is given up on",
  async (route) => {
    await (await openDocker()).provide(go, watch);
    const socket = join(scratchFolder(), "engine.sock");
    const relay = createServer((incoming, response) => {
      const { url: path, method, headers } = incoming;
      if (path.startsWith(route)) return vi.advanceTimersByTime(60_000);
      const onward = request({ socketPath: host.slice("unix://".length), path, method, headers }, (reply) =>
        reply.pipe(response.writeHead(reply.statusCode, reply.headers)),
      );
      incoming.pipe(onward);
    });
    await once(relay.listen(socket), "listening");
    vi.stubEnv("DOCKER_HOST", `unix://${socket}`).useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
    onTestFinished(() => {
      vi.unstubAllEnvs().useRealTimers();
      relay.close().closeAllConnections();
    });
    async function startSandbox() {
      const backend = await openDocker();
      await backend.removeLeftovers();
      await (await backend.provide(go, watch)).start({ limits: DEFAULT_LIMITS, env: {} });
    }
    await expect(startSandbox()).rejects.toThrow(/no answer in \d+ s/);
  },
);
