import pLimit from "p-limit";

/** Two imports at once that share a module can each be handed it half-loaded by jiti, so they take turns. */
export const importInTurn = pLimit(1);
