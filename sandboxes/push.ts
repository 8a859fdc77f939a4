import { execa } from "execa";
import { UsageError } from "../src/base/errors.ts";
import { isOnPath } from "../src/base/system-packages.ts";
import { findEngine } from "./docker-engine.ts";
import { findImage } from "./docker-image.ts";
import { imageName } from "./image-name.ts";
import type { Recipe } from "./sandbox.ts";

/** Pushes a built image through the docker command, which knows the user's logins and credential helpers. */
export async function pushImage(recipe: Recipe, registry: string, signal: AbortSignal): Promise<string> {
  if (!isOnPath("docker")) throw new UsageError("Pushing needs the docker command. Install it.");
  const { docker: engine, host } = await findEngine();
  // A socket may be one that only we looked for. Any other address came from the command's own settings.
  const env = host.startsWith("unix://") ? { DOCKER_HOST: host, DOCKER_CONTEXT: undefined } : {};
  const docker = execa({ env, cancelSignal: signal, stdin: "ignore", reject: false });
  const name = imageName(recipe, registry);
  // By its id, since a generated toolchain may have been built under another's name.
  const built = (await findImage(engine, recipe)) ?? imageName(recipe);
  const tagged = await docker`docker tag ${built} ${name}`;
  const { failed, stderr } = tagged.failed ? tagged : await docker`docker push --quiet ${name}`;
  await docker`docker rmi ${name}`;
  if (!failed) return name;
  const next = /auth|denied|credential/i.test(stderr)
    ? `Run: docker login ${registry.split("/")[0]}`
    : "Check the registry's address, and that Docker can reach it.";
  throw new UsageError(`Docker could not push ${name}: ${stderr.trim()}\n${next}`);
}
