import { createRequire } from "node:module";
import { messageOf, UsageError } from "../src/base/errors.ts";
import type { Backend } from "./sandbox.ts";

export const BACKEND_NAMES = ["docker", "bubblewrap", "kubernetes"] as const;
export type BackendName = (typeof BACKEND_NAMES)[number];

export type BackendOptions = {
  /** Host folders that hold answers: the user's tasks, and results. */
  concealed?: string[];
  /** Whether a missing back end may be installed. It may by default. */
  mayInstall?: boolean;
  /** Where a cluster pulls the images from. */
  registry?: string;
};

const START_AN_ENGINE =
  process.platform === "darwin"
    ? "Start Docker Desktop, or run: brew install colima docker && colima start"
    : "Start Docker, or point DOCKER_HOST at an engine.";

/** It would be a third of every install, so it is an optional peer. A checkout always has it. */
function requireKubernetesClient(): void {
  try {
    createRequire(import.meta.url).resolve("@kubernetes/client-node");
  } catch (error) {
    throw new UsageError(
      "Kubernetes needs its client, installed the way bench was: npm install -g @kubernetes/client-node@2",
      { cause: error },
    );
  }
}

/** Unnamed: Docker wherever an engine answers, and otherwise bubblewrap. */
export async function openBackend(
  name: BackendName | undefined,
  options: BackendOptions = {},
): Promise<Backend> {
  if (name === "kubernetes") {
    requireKubernetesClient();
    return (await import("./kubernetes/backend.ts")).openKubernetes(options);
  }
  const isLinux = process.platform === "linux";
  if (name !== "bubblewrap") {
    try {
      return await (await import("./docker.ts")).openDocker();
    } catch (error) {
      if (name || !isLinux) throw new UsageError(`${messageOf(error)} ${START_AN_ENGINE}`, { cause: error });
    }
  }
  if (!isLinux) throw new UsageError(`bubblewrap runs on Linux only. ${START_AN_ENGINE}`);
  return (await import("./bubblewrap/backend.ts")).openBubblewrap(options);
}
