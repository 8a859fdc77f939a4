import { Semaphore } from "./semaphore.ts";

/** Shares each host's places among all the subscriptions that point at it. */
export class HostPool {
  private readonly gates = new Map<string, Semaphore>();

  constructor(private readonly maxPerHost: number) {
    if (!Number.isInteger(maxPerHost) || maxPerHost < 1) {
      throw new Error(`maxPerHost must be a whole number of at least 1, got ${maxPerHost}`);
    }
  }

  gateFor(host: string): Semaphore {
    let gate = this.gates.get(host);
    if (!gate) {
      gate = new Semaphore(this.maxPerHost);
      this.gates.set(host, gate);
    }
    return gate;
  }
}
