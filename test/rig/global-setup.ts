import { provideDockerEngine } from "./docker-engine.ts";
import { buildTestToolchains } from "./toolchains.ts";

/** For running vitest directly. `npm test` has done this already, and sets TEST_RIG_READY. */
export default async function setUpRig(): Promise<(() => Promise<void>) | undefined> {
  if (process.env.TEST_RIG_READY) return undefined;
  const stopEngine = await provideDockerEngine();
  try {
    await buildTestToolchains();
  } catch (error) {
    await stopEngine();
    throw error;
  }
  // The sandbox and server projects share this set-up.
  process.env.TEST_RIG_READY = "1";
  return stopEngine;
}
