import type { Clock } from "../src/clock.ts";
import { Dispatcher, type DispatcherOptions } from "../src/dispatcher.ts";
import type { HookRequest, HookResponse, Policy } from "../src/types.ts";

const settle = () => new Promise((resolve) => setImmediate(resolve));

export class ManualClock implements Clock {
  private time = 0;
  private readonly timers = new Set<{ at: number; callback: () => void }>();

  now(): number {
    return this.time;
  }

  after(ms: number, callback: () => void): () => void {
    const timer = { at: this.time + ms, callback };
    this.timers.add(timer);
    return () => this.timers.delete(timer);
  }

  async advance(ms: number): Promise<void> {
    const end = this.time + ms;
    for (;;) {
      await settle();
      const [next] = [...this.timers].sort((a, b) => a.at - b.at);
      if (!next || next.at > end) break;
      this.timers.delete(next);
      this.time = next.at;
      next.callback();
    }
    this.time = end;
  }
}

/** A dispatcher whose receiver gives `responses` in turn, and 200 after that. */
export function setUp(responses: HookResponse[] = [], options: Partial<DispatcherOptions> = {}) {
  const clock = new ManualClock();
  const sent: (HookRequest & { at: number; ids: number[] })[] = [];
  const relay = new Dispatcher({
    clock,
    secrets: async (name) => `${name}-value`,
    transport: async (request) => {
      const ids = JSON.parse(request.body).events.map((event: { id: number }) => event.id);
      sent.push({ ...request, at: clock.now(), ids });
      return responses.shift() ?? { status: 200 };
    },
    ...options,
  });
  const subscribe = (id: string, policy: Partial<Policy> = {}, topics = ["#"]) =>
    relay.subscribe({ id, url: `https://${id}.example/hook`, topics, secret: id, policy });
  return { clock, relay, sent, subscribe };
}
