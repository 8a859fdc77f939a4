import { createHmac, timingSafeEqual } from "node:crypto";
import type { Clock } from "./clock.ts";
import { AsyncMemo } from "./memo.ts";
import type { HookRequest, SecretStore } from "./types.ts";

export function signature(secret: string, timestamp: string, body: string): string {
  return `v1=${createHmac("sha256", secret).update(`${timestamp}.${body}`).digest("hex")}`;
}

/** The check that a receiver makes. */
export function verify(secret: string, { headers, body }: HookRequest): boolean {
  const expected = Buffer.from(signature(secret, headers["relay-timestamp"] ?? "", body));
  const actual = Buffer.from(headers["relay-signature"] ?? "");
  return expected.length === actual.length && timingSafeEqual(expected, actual);
}

export class Signer {
  private readonly secrets: AsyncMemo<string>;

  constructor(
    store: SecretStore,
    private readonly clock: Clock,
  ) {
    this.secrets = new AsyncMemo(store);
  }

  async headers(secretName: string, body: string): Promise<Record<string, string>> {
    const secret = await this.secrets.get(secretName);
    const timestamp = String(Math.floor(this.clock.now() / 1000));
    return {
      "relay-timestamp": timestamp,
      "relay-signature": signature(secret, timestamp, body),
    };
  }

  rotate(secretName: string): void {
    this.secrets.forget(secretName);
  }
}
