import OpenAI from "openai";
import { Agent, type Dispatcher, EnvHttpProxyAgent, request } from "undici";
import type { z } from "zod";
import { UsageError } from "../base/errors.ts";
import { assertNoPlaceholder, registerSecret, registerSettingSecrets } from "../base/secrets.ts";
import { parseJson } from "../base/text.ts";
import { parseFailure } from "./failures.ts";
import type { RequestOptions, ServerApi } from "./servers/adapter.ts";

/** The base URL, from a full chat URL, a base, or a bare host and port. */
export function normalizeEndpoint(text: string): string {
  const trimmed = text.trim();
  const address = /^[a-z]+:\/\//i.test(trimmed) ? trimmed : `http://${trimmed}`;
  const url = URL.canParse(address) ? new URL(address) : undefined;
  if (url?.username || url?.password || url?.search) {
    throw new UsageError(
      "The endpoint must hold no credentials or query, since runs record it. Use API_KEY.",
    );
  }
  if (!url || !/^https?:$/.test(url.protocol) || /^\d+$/.test(trimmed)) {
    throw new UsageError(`The endpoint "${text}" is not an HTTP address. Give one like 127.0.0.1:8080.`);
  }
  const path = url.pathname.replace(/\/+$/, "");
  const base = path.replace(/\/(chat\/completions|models)$/, "");
  return url.origin + (path === "" ? "/v1" : base);
}

export function isLoopback(baseUrl: string): boolean {
  return /^(localhost|127(\.\d+){3}|\[::1\]|0\.0\.0\.0)$/.test(new URL(baseUrl).hostname);
}

/** The SDK keeps only a body's `error` member, and loses the text of a flat error. */
class Sdk extends OpenAI {
  protected override makeStatusError(
    status: number,
    body: object,
    text: string | undefined,
    headers: Headers,
  ) {
    const failure = parseFailure(status, body ?? text);
    failure.retryAfterMs = Number(headers.get("retry-after")) * 1000 || undefined;
    return Object.assign(super.makeStatusError(status, body, text, headers), { cause: failure });
  }
}

/** The SDK's transport. The global `fetch` blocks some ports, such as 6000, and uses more CPU. */
function createFetch(dispatcher: Dispatcher): typeof fetch {
  return async (url, { method, headers, body, signal } = {}) => {
    const options = { method, headers: new Headers(headers), body: body as string, signal, dispatcher };
    const response = await request(String(url), options as Parameters<typeof request>[1]);
    const fields = Object.entries(response.headers).map(([name, value]): [string, string] => [
      name,
      String(value),
    ]);
    // A reader of the body still receives the error. Without a listener, an unread body would crash the process.
    response.body.on("error", () => {});
    return new Response(response.body, { status: response.statusCode, headers: fields });
  };
}

/** One server's address, key and connections. */
export class Endpoint implements ServerApi {
  readonly sdk: OpenAI;
  private readonly dispatcher: Dispatcher;
  /** The default request timeout. It is short for a local server, which responds immediately if it is up. */
  private readonly probeTimeoutSeconds: number;

  constructor(
    readonly baseUrl: string,
    private readonly apiKey?: string,
    /** Where the user sets `apiKey`, for error messages. */
    private readonly apiKeySource = "API_KEY",
  ) {
    assertNoPlaceholder({ endpoint: baseUrl });
    registerSecret(apiKey);
    registerSettingSecrets({ endpoint: baseUrl });
    // Disable undici's 300 s idle timeouts, which a prefill on a CPU can exceed.
    const noTimeouts = { headersTimeout: 0, bodyTimeout: 0 };
    // Use HTTPS_PROXY only for hosted APIs, never for a local server.
    const isHosted = baseUrl.startsWith("https:") && !isLoopback(baseUrl);
    const DispatcherClass = isHosted ? EnvHttpProxyAgent : Agent;
    // Some servers close a connection after a stream without notice. Completions are retried, but a failed probe
    // would be read as an unsupported route, so probes do not reuse connections.
    this.dispatcher = new DispatcherClass({ ...noTimeouts, pipelining: 0 });
    this.probeTimeoutSeconds = isHosted ? 15 : 2;
    // The SDK would send these to any server, and they are meant for OpenAI alone.
    delete process.env.OPENAI_CUSTOM_HEADERS;
    this.sdk = new Sdk({
      baseURL: baseUrl,
      apiKey: apiKey ?? "none",
      adminAPIKey: null,
      organization: null,
      project: null,
      defaultHeaders: apiKey ? {} : { Authorization: null },
      logLevel: "off",
      maxRetries: 0,
      timeout: 2 ** 31 - 1,
      fetch: createFetch(new DispatcherClass(noTimeouts)),
    });
  }

  async request(route: string, options: RequestOptions = {}) {
    const { body, method = body ? "POST" : "GET", seconds = this.probeTimeoutSeconds } = options;
    const root = route.startsWith("/") ? this.baseUrl.replace(/\/v1$/, "") : `${this.baseUrl}/`;
    const response = await request(root + route, {
      method,
      body: body ? JSON.stringify(body) : undefined,
      headers: {
        "content-type": "application/json",
        ...(this.apiKey && { authorization: `Bearer ${this.apiKey}` }),
      },
      dispatcher: this.dispatcher,
      signal: AbortSignal.timeout(seconds * 1000),
    });
    const text = await response.body.text();
    return { status: response.statusCode, body: parseJson(text) ?? text };
  }

  async read<T>(route: string, schema: z.ZodType<T>, options?: RequestOptions): Promise<T | undefined> {
    const response = await this.request(route, options).catch(() => undefined);
    return schema.safeParse(response?.body).data;
  }

  get keyAdvice(): string {
    return this.apiKey
      ? `It refused the API key: check ${this.apiKeySource}, and quote it in .env if it holds a #.`
      : `It needs an API key: set ${this.apiKeySource}.`;
  }
}

/** Returns the message of the innermost cause, where undici reports the network error. */
export function describeNetworkError(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  if (error.name === "TimeoutError") return "no answer in time";
  if (error instanceof AggregateError) return describeNetworkError(error.errors[0]);
  return error.cause ? describeNetworkError(error.cause) : error.message;
}
