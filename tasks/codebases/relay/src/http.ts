import type { Transport } from "./types.ts";

export function httpTransport(timeoutMs = 10_000): Transport {
  return async ({ url, headers, body }) => {
    const response = await fetch(url, {
      method: "POST",
      headers,
      body,
      // A signed body must not be passed on to an address nobody subscribed.
      redirect: "manual",
      signal: AbortSignal.timeout(timeoutMs),
    });
    await response.body?.cancel();
    return { status: response.status, headers: Object.fromEntries(response.headers) };
  };
}
