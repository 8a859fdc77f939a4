import { type Clock, sleep } from "./clock.ts";

/** A token bucket that holds one second's worth of requests. */
export class RateLimiter {
  private tokens: number;
  private refilledAt: number;

  constructor(
    private readonly perSecond: number,
    private readonly clock: Clock,
  ) {
    this.tokens = perSecond;
    this.refilledAt = clock.now();
  }

  /** Resolves when the next request may start. */
  async take(): Promise<void> {
    if (this.perSecond === 0) return;
    this.refill();
    // The balance may go below zero: the debt is the time to wait.
    this.tokens -= 1;
    await sleep(this.clock, Math.ceil((-this.tokens * 1000) / this.perSecond));
  }

  private refill(): void {
    const now = this.clock.now();
    const earned = ((now - this.refilledAt) * this.perSecond) / 1000;
    this.tokens = Math.min(this.perSecond, this.tokens + earned);
    this.refilledAt = now;
  }
}
