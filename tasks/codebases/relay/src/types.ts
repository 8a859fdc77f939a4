export interface RelayEvent {
  id: number;
  topic: string;
  data: unknown;
}

export interface Policy {
  retries: number;
  backoffMs: number;
  batchSize: number;
  lingerMs: number;
  perSecond: number;
  maxBacklog: number;
}

export interface SubscriptionInput {
  id: string;
  url: string;
  topics: string[];
  /** Name of the signing secret in the secret store. */
  secret: string;
  policy?: Partial<Policy>;
}

export interface Subscription extends SubscriptionInput {
  host: string;
  policy: Policy;
}

export interface HookRequest {
  url: string;
  headers: Record<string, string>;
  body: string;
}

export interface HookResponse {
  status: number;
  /** Header names are in lower case. */
  headers?: Record<string, string>;
}

/** Posts one request. Rejects if no response arrives. */
export type Transport = (request: HookRequest) => Promise<HookResponse>;

export type SecretStore = (name: string) => Promise<string>;

export type Outcome =
  | { kind: "accepted" }
  | { kind: "cancelled" }
  | { kind: "refused"; reason: string }
  | { kind: "unavailable"; reason: string; retryAfterMs?: number };

export interface Notices {
  delivered: { subscription: string; events: RelayEvent[]; attempts: number };
  failed: { subscription: string; events: RelayEvent[]; attempts: number; reason: string };
  dropped: { subscription: string; backlog: number };
}
