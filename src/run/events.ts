import type { Slot, Turn } from "./records.ts";
import type { Standing } from "./store.ts";

export type RunEvent =
  | { type: "notice"; text: string }
  /** The options are valid. From here on there are resources to release, so stop the work with `signal`. */
  | { type: "opened" }
  /** A batch of `total` attempts and gradings. A sweep has several, one after another. */
  | { type: "batchStarted"; total: number; concurrency: number }
  | { type: "batchEnded" }
  | AttemptEvent;

export type AttemptEvent =
  | { type: "preparing" | "requeued" | "grading"; slot: Slot }
  | { type: "generating" | "replied"; slot: Slot; transcript: readonly Turn[] }
  | { type: "graded"; slot: Slot; standing: Standing };

export function createLogger({ onEvent }: { onEvent?(event: RunEvent): void }): (text: string) => void {
  return (text) => onEvent?.({ type: "notice", text });
}
