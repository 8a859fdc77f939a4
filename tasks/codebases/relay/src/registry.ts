import { resolvePolicy } from "./policy.ts";
import { checkPattern, matches } from "./topics.ts";
import type { Subscription, SubscriptionInput } from "./types.ts";

export class Registry {
  private readonly subscriptions: Subscription[] = [];

  add(input: SubscriptionInput): Subscription {
    if (this.subscriptions.some(({ id }) => id === input.id)) {
      throw new Error(`Subscription "${input.id}" already exists`);
    }
    if (input.topics.length === 0) {
      throw new Error(`Subscription "${input.id}" needs at least one topic`);
    }
    input.topics.forEach(checkPattern);
    const subscription = {
      ...input,
      topics: [...input.topics],
      host: hostOf(input),
      policy: resolvePolicy(input.policy),
    };
    this.subscriptions.push(subscription);
    return subscription;
  }

  remove(id: string): boolean {
    const index = this.subscriptions.findIndex((subscription) => subscription.id === id);
    if (index === -1) return false;
    this.subscriptions.splice(index, 1);
    return true;
  }

  ids(): string[] {
    return this.subscriptions.map(({ id }) => id);
  }

  /** Yields the subscriptions to a topic, oldest first, and never one that has been removed. */
  *matching(topic: string): Generator<Subscription> {
    for (const subscription of [...this.subscriptions]) {
      if (!this.subscriptions.includes(subscription)) continue;
      if (subscription.topics.some((pattern) => matches(pattern, topic))) yield subscription;
    }
  }
}

function hostOf({ id, url }: SubscriptionInput): string {
  if (!/^https?:\/\//i.test(url) || !URL.canParse(url)) {
    throw new Error(`Subscription "${id}" needs an http or https URL, got "${url}"`);
  }
  return new URL(url).host;
}
