import type Docker from "dockerode";
import { withDeadline } from "./deadline.ts";

/** Containers that could not be removed when their time came, as while the engine restarts. */
const overdue = new Set<Docker.Container>();

async function tryToRemove(container: Docker.Container): Promise<boolean> {
  overdue.delete(container);
  try {
    await withDeadline(container.remove({ force: true, v: true }), 30);
    return true;
  } catch (error) {
    if ((error as { statusCode?: number }).statusCode !== 404) overdue.add(container);
    return false;
  }
}

/** Never throws. A removal that works shows that the engine is back, so the overdue ones follow it. */
export async function removeContainer(container: Docker.Container): Promise<void> {
  if (await tryToRemove(container)) await Promise.all([...overdue].map(tryToRemove));
}
