import { EnvHttpProxyAgent, fetch } from "undici";
import { messageOf } from "../../src/base/errors.ts";
import { sha256 } from "../../src/base/hash.ts";
import { readCertificateBundle, redactUrls } from "../host-network.ts";
import { splitLogin } from "./mirror.ts";

const MAX_ATTEMPTS = 3;

async function fetchBytes(address: string, signal: AbortSignal): Promise<Buffer> {
  const { url, headers } = splitLogin(address);
  const tls = { ca: readCertificateBundle() };
  const dispatcher = new EnvHttpProxyAgent({ connect: tls, requestTls: tls, proxyTls: tls });
  try {
    const response = await fetch(url, { dispatcher, headers, signal });
    if (!response.ok) throw new Error(`HTTP ${response.status}`);
    return Buffer.from(await response.arrayBuffer());
  } finally {
    await dispatcher.destroy();
  }
}

/** Downloads on the host, with its proxy and certificates, so that an image needs no download tool. */
export async function download(
  url: string,
  { signal, expectedSha256 }: { signal: AbortSignal; expectedSha256?: string },
): Promise<Buffer> {
  for (let attempt = 1; ; attempt++) {
    try {
      const bytes = await fetchBytes(url, signal);
      if (!expectedSha256 || sha256(bytes) === expectedSha256) return bytes;
      throw new Error(`its SHA-256 is not ${expectedSha256}`);
    } catch (error) {
      if (attempt < MAX_ATTEMPTS && !signal.aborted) continue;
      const cause = messageOf((error instanceof Error && error.cause) || error);
      throw new Error(redactUrls(`Cannot download ${url}: ${cause}`), { cause: error });
    }
  }
}
