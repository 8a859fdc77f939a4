import { Batcher } from "./batcher.ts";
import { type Clock, sleep } from "./clock.ts";
import type { Emitter } from "./emitter.ts";
import { RateLimiter } from "./ratelimit.ts";
import { retryDelay } from "./retry.ts";
import type { Sender } from "./sender.ts";
import type { Notices, RelayEvent, Subscription } from "./types.ts";

/** Delivers the events of one subscription in order, one request at a time. */
export class Lane {
  /** Events taken on and neither delivered nor given up yet. */
  backlog = 0;

  private readonly batcher: Batcher;
  private readonly limiter: RateLimiter;
  private readonly stopped = new AbortController();
  private tail = Promise.resolve();

  constructor(
    private readonly subscription: Subscription,
    private readonly clock: Clock,
    private readonly sender: Sender,
    private readonly notices: Emitter<Notices>,
  ) {
    this.limiter = new RateLimiter(subscription.policy.perSecond, clock);
    this.batcher = new Batcher(subscription.policy, clock, (events) => {
      this.tail = this.tail.then(() => this.deliver(events));
    });
  }

  /** Takes an event on, unless the backlog is full. */
  offer(event: RelayEvent): boolean {
    if (this.backlog >= this.subscription.policy.maxBacklog) return false;
    this.backlog += 1;
    this.batcher.add(event);
    return true;
  }

  /** Sends the open batch and waits for everything taken on so far. */
  flush(): Promise<void> {
    this.batcher.flush();
    return this.tail;
  }

  stop(): void {
    this.stopped.abort();
    this.batcher.clear();
  }

  private async deliver(events: RelayEvent[]): Promise<void> {
    const { id, policy } = this.subscription;
    const { signal } = this.stopped;
    for (let attempts = 1; !signal.aborted; attempts++) {
      await this.limiter.take();
      const outcome = await this.sender.attempt(this.subscription, events, signal);
      if (outcome.kind === "cancelled") return;

      const delay = retryDelay(outcome, attempts, policy);
      if (delay !== undefined) {
        await sleep(this.clock, delay);
        continue;
      }

      this.backlog -= events.length;
      const notice = { subscription: id, events, attempts };
      if (outcome.kind === "accepted") this.notices.emit("delivered", notice);
      else this.notices.emit("failed", { ...notice, reason: outcome.reason });
      return;
    }
  }
}
