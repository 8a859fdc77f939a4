import { Readable } from "node:stream";
import type Docker from "dockerode";
import { z } from "zod";
import { ItemSkipped, messageOf, UsageError } from "../src/base/errors.ts";
import { fingerprint } from "../src/base/hash.ts";
import { filterTree, hashTree } from "../src/base/tree.ts";
import { withDeadline } from "./deadline.ts";
import { startContainer } from "./docker-container.ts";
import { packTree } from "./files.ts";
import { proxyVariables } from "./host-network.ts";
import { identifyImageRuntimes, imageName } from "./image-name.ts";
import { installRuntime } from "./runtimes/install.ts";
import { LANGUAGES } from "./runtimes/languages.ts";
import { probeRuntime } from "./runtimes/probe.ts";
import { getRuntimeDirectory, listRanges } from "./runtimes/runtime.ts";
import {
  OWNER_LABEL,
  type Recipe,
  type Sandbox,
  setupCommandOf,
  TOOLCHAIN_HOME,
  type Watch,
} from "./sandbox.ts";
import { runSetup } from "./setup.ts";

const DEFAULT_PATH = "/usr/local/bin:/usr/bin:/bin";

const buildEvent = z.object({ stream: z.string().optional(), error: z.string().optional() });

async function buildDockerfile(docker: Docker, recipe: Recipe, tag: string, { log, signal }: Watch) {
  const context = Readable.from([await packTree(recipe.files)]);
  let output = "";
  try {
    const progress = await docker.buildImage(context, {
      t: tag,
      networkmode: "host",
      forcerm: true,
      abortSignal: signal,
      buildargs: proxyVariables(),
    });
    await new Promise((resolve, reject) => {
      signal.addEventListener("abort", () => reject(signal.reason));
      docker.modem.followProgress(
        progress,
        (error) => (error ? reject(error) : resolve(undefined)),
        (event) => {
          const { stream = "", error } = buildEvent.parse(event);
          if (error) reject(new Error(error));
          if (stream.startsWith("Step ")) log(`  ${stream.trim().slice(0, 100)}`);
          output = (output + stream).slice(-2000);
        },
      );
    });
  } catch (error) {
    throw new UsageError(
      `Docker could not build the ${recipe.name} toolchain: ${messageOf(error)}\n${output}\n` +
        `Check the network and proxy settings, then run: ${setupCommandOf(recipe)}`,
      { cause: error },
    );
  }
}

function nameOf(recipe: Recipe) {
  const [repo = "", tag] = imageName(recipe).split(":");
  return { repo, tag };
}

/** The id of the toolchain's image, if it has been built. */
export async function findImage(docker: Docker, recipe: Recipe): Promise<string | undefined> {
  const { repo, tag } = nameOf(recipe);
  const own = await withDeadline(docker.getImage(`${repo}:${tag}`).inspect()).catch(() => undefined);
  const siblings = repo.replace(/-[0-9a-f]{12}-toolchain$/, "-*-toolchain");
  if (own || siblings === repo) return own?.Id;
  // Generated toolchains that differ only in their commands have different names, and the same tag.
  return (await withDeadline(docker.listImages({ filters: { reference: [`${siblings}:${tag}`] } })))[0]?.Id;
}

/** Builds under way, by image name, since several toolchains may wait for one parent or runtime. */
const pendingBuilds = new Map<string, Promise<string>>();

function buildOnce(name: string, build: () => Promise<string>): Promise<string> {
  return pendingBuilds.getOrInsertComputed(name, () => build().finally(() => pendingBuilds.delete(name)));
}

/** The toolchain's image, tagged by content: its Dockerfile and runtimes or its parent's image, then its setup.sh. */
export async function provideImage(docker: Docker, recipe: Recipe, watch: Watch): Promise<string> {
  const existing = await findImage(docker, recipe);
  if (existing) return existing;
  if (recipe.onRequest) {
    throw new ItemSkipped(
      "no_toolchain",
      `The ${recipe.name} image is large, so it is built only on request. Run: ${setupCommandOf(recipe)}`,
    );
  }
  return buildOnce(imageName(recipe), () => buildImage(docker, recipe, watch));
}

type Layer = {
  base: string;
  name: string;
  /** Put in front of the base image's PATH. */
  programDirectories: string[];
  env?: Record<string, string>;
};

/** Runs `fill` as root with the network, commits the result as the image `name`, and returns its id. */
async function commitLayer(
  docker: Docker,
  { base, name, programDirectories, env }: Layer,
  fill: (sandbox: Sandbox) => Promise<void>,
): Promise<string> {
  const { Config } = await withDeadline(docker.getImage(base).inspect());
  const basePath = Config.Env?.find((entry) => entry.startsWith("PATH="))?.slice(5) ?? DEFAULT_PATH;
  const { sandbox, container } = await startContainer(docker, {
    image: base,
    user: "0:0",
    env: { PATH: [...new Set([...programDirectories, ...basePath.split(":")])].join(":"), ...env },
    host: { NetworkMode: "host" },
    // Outside the image: Podman would copy root's files from it into each sandbox's spool.
    spool: "/dev/shm/bench",
  });
  await using _ = sandbox;
  await fill(sandbox);
  await sandbox.killAll();
  const [repo, tag] = name.split(":");
  const changes = `LABEL ${OWNER_LABEL}=""\nENTRYPOINT []`;
  await withDeadline(container.commit({ repo, tag, pause: false, changes }), 3600);
  return (await withDeadline(docker.getImage(name).inspect())).Id;
}

/** The Dockerfile's image with the runtimes on top. Toolchains that agree on both share it. */
async function provideBaseImage(docker: Docker, recipe: Recipe, watch: Watch): Promise<string> {
  const dockerfileHash = hashTree(filterTree(recipe.files, (path) => path === "Dockerfile"));
  const base = `${nameOf(recipe).repo}:base-${dockerfileHash}`;
  await buildDockerfile(docker, recipe, base, watch);
  const ranges = listRanges(recipe.imageRuntimes);
  if (ranges.length === 0) return base;

  const { Id } = await withDeadline(docker.getImage(base).inspect());
  const name = `bench-runtimes:${fingerprint([Id, identifyImageRuntimes(recipe)])}`;
  const existing = await withDeadline(docker.getImage(name).inspect()).catch(() => undefined);
  if (existing) return existing.Id;
  const programDirectories = ranges.map(([language]) => `${getRuntimeDirectory(language)}/bin`);
  return buildOnce(name, () =>
    commitLayer(docker, { base, name, programDirectories }, async (sandbox) => {
      for (const [language, range] of ranges) await installRuntime(sandbox, language, range, watch);
    }),
  );
}

async function buildImage(docker: Docker, recipe: Recipe, watch: Watch): Promise<string> {
  const { layer, env } = recipe;
  const parentImage = layer && (await provideImage(docker, { ...layer.parent, onRequest: false }, watch));
  watch.log(`Building the ${recipe.name} image. This happens once, and may take a few minutes.`);
  const base = parentImage ?? (await provideBaseImage(docker, recipe, watch));
  const programDirectories = [`${TOOLCHAIN_HOME}/bin`];
  return commitLayer(docker, { base, name: imageName(recipe), programDirectories, env }, async (sandbox) => {
    for (const [language] of layer ? [] : listRanges(recipe.runtimes)) {
      const problem = await probeRuntime(sandbox, language);
      if (!problem) continue;
      throw new UsageError(
        `The ${recipe.name} image cannot build and run a ${LANGUAGES[language].title} program. Add what is missing to its Dockerfile, or name the language under \`runtimes\` in its toolchain.ts.\n${problem}`,
      );
    }
    if (!layer) watch.log("  Warming its caches");
    await runSetup(sandbox, { ...recipe, files: layer?.files ?? recipe.files }, watch.signal);
  });
}
