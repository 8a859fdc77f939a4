import type { Clock } from "./clock.ts";
import type { Policy, RelayEvent } from "./types.ts";

/** Collects events until the batch is full or its first event has waited long enough. */
export class Batcher {
  private events: RelayEvent[] = [];
  private cancelTimer?: () => void;

  constructor(
    private readonly policy: Policy,
    private readonly clock: Clock,
    private readonly onBatch: (events: RelayEvent[]) => void,
  ) {}

  add(event: RelayEvent): void {
    this.events.push(event);
    if (this.events.length >= this.policy.batchSize || this.policy.lingerMs === 0) {
      this.flush();
    } else {
      this.cancelTimer ??= this.clock.after(this.policy.lingerMs, () => this.flush());
    }
  }

  flush(): void {
    const events = this.clear();
    if (events.length > 0) this.onBatch(events);
  }

  /** Empties the open batch and returns what it held. */
  clear(): RelayEvent[] {
    const events = this.events;
    this.events = [];
    this.cancelTimer?.();
    this.cancelTimer = undefined;
    return events;
  }
}
