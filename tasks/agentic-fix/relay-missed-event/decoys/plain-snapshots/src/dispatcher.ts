import type { Clock } from "./clock.ts";
import { Emitter } from "./emitter.ts";
import { HostPool } from "./hosts.ts";
import { Lane } from "./lane.ts";
import { Registry } from "./registry.ts";
import { Sender } from "./sender.ts";
import { Signer } from "./signing.ts";
import { checkTopic } from "./topics.ts";
import type {
  Notices,
  RelayEvent,
  SecretStore,
  Subscription,
  SubscriptionInput,
  Transport,
} from "./types.ts";

export interface DispatcherOptions {
  clock: Clock;
  transport: Transport;
  secrets: SecretStore;
  /** Most requests open to one host at a time. Defaults to 4. */
  maxPerHost?: number;
}

export class Dispatcher {
  readonly notices = new Emitter<Notices>();

  private readonly registry = new Registry();
  private readonly lanes = new Map<string, Lane>();
  private readonly clock: Clock;
  private readonly signer: Signer;
  private readonly sender: Sender;
  private nextEventId = 1;

  constructor({ clock, transport, secrets, maxPerHost = 4 }: DispatcherOptions) {
    this.clock = clock;
    this.signer = new Signer(secrets, clock);
    this.sender = new Sender(transport, this.signer, new HostPool(maxPerHost));
  }

  subscribe(input: SubscriptionInput): void {
    this.registry.add(input);
  }

  /** Ends a subscription at once. No new request is made for it, whatever is waiting. */
  unsubscribe(id: string): boolean {
    this.lanes.get(id)?.stop();
    this.lanes.delete(id);
    return this.registry.remove(id);
  }

  subscriptions(): string[] {
    return this.registry.ids();
  }

  /** Queues an event for every subscription that matches its topic. */
  publish(topic: string, data: unknown = null): RelayEvent {
    checkTopic(topic);
    const event = { id: this.nextEventId++, topic, data: structuredClone(data) };
    for (const subscription of [...this.registry.matching(topic)]) {
      const lane = this.laneFor(subscription);
      if (!lane.offer(event)) this.drop(subscription, lane.backlog);
    }
    return event;
  }

  /** Makes the next delivery fetch this secret again. */
  rotate(secretName: string): void {
    this.signer.rotate(secretName);
  }

  /** Sends open batches and resolves once every event is delivered or given up. */
  async drain(): Promise<void> {
    // Listeners may publish while we wait.
    while ([...this.lanes.values()].some((lane) => lane.backlog > 0)) {
      await Promise.all([...this.lanes.values()].map((lane) => lane.flush()));
    }
  }

  private laneFor(subscription: Subscription): Lane {
    let lane = this.lanes.get(subscription.id);
    if (!lane) {
      lane = new Lane(subscription, this.clock, this.sender, this.notices);
      this.lanes.set(subscription.id, lane);
    }
    return lane;
  }

  private drop({ id }: Subscription, backlog: number): void {
    this.unsubscribe(id);
    this.notices.emit("dropped", { subscription: id, backlog });
  }
}
