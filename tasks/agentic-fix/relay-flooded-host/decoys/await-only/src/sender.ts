import type { HostPool } from "./hosts.ts";
import { classify } from "./retry.ts";
import type { Signer } from "./signing.ts";
import type { Outcome, RelayEvent, Subscription, Transport } from "./types.ts";

export class Sender {
  constructor(
    private readonly transport: Transport,
    private readonly signer: Signer,
    private readonly hosts: HostPool,
  ) {}

  /** Makes one attempt at a batch. Never rejects. */
  async attempt(target: Subscription, events: RelayEvent[], signal: AbortSignal): Promise<Outcome> {
    const gate = this.hosts.gateFor(target.host);
    await gate.acquire();
    try {
      return await this.post(target, events, signal);
    } finally {
      gate.release();
    }
  }

  private async post(
    target: Subscription,
    events: RelayEvent[],
    signal: AbortSignal,
  ): Promise<Outcome> {
    try {
      const body = JSON.stringify({ events });
      const signed = await this.signer.headers(target.secret, body);
      if (signal.aborted) return { kind: "cancelled" };
      const headers = { "content-type": "application/json", ...signed };
      return classify(await this.transport({ url: target.url, headers, body }));
    } catch (error) {
      const reason = error instanceof Error ? error.message : String(error);
      return { kind: "unavailable", reason };
    }
  }
}
