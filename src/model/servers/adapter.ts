import type { z } from "zod";
import type { TimeoutOptions } from "../../base/wait.ts";
import type { Usage } from "../chat.ts";
import type { ModelIdentity } from "../identity.ts";

export type RequestOptions = { method?: string; body?: unknown; seconds?: number };

/** The server's HTTP API. A route without a leading slash is relative to /v1. */
export interface ServerApi {
  /** Throws on a network error or timeout, but not on an error status. */
  request(route: string, options?: RequestOptions): Promise<{ status: number; body: unknown }>;
  /** Undefined if the request fails or the body does not match `schema`. */
  read<T>(route: string, schema: z.ZodType<T>, options?: RequestOptions): Promise<T | undefined>;
}

export type ServedModel = {
  id: string;
  aliases?: string[];
  identity: ModelIdentity;
  isChat: boolean;
  isLoaded?: boolean;
  /** The context size that it is loaded with, in tokens. */
  window?: number;
  supportsTools?: boolean;
  /** Server-side settings that affect a reply: the chat template and sampling parameters. */
  defaults?: Record<string, unknown>;
};

/** `models` is undefined for a server without /v1/models. */
export type ServerDescription = { version?: string; models?: ServedModel[] };

/** `body` is the response to `detect.route`. `owner` and `models` come from /v1/models. */
export type Probe = { body: unknown; owner?: string; models?: ServedModel[]; read: ServerApi["read"] };

export type ServerHandle = { api: ServerApi; listModels(): Promise<ServedModel[] | undefined> };

export type ModelHandle = ServerHandle & {
  model: string;
  requestName: string;
  timeout: TimeoutOptions;
  /** Posts `fields` and the model's name. Throws ItemError unless the status is 200. */
  post(route: string, fields?: Record<string, unknown>): Promise<unknown>;
};

export type Loader = {
  unload(): Promise<unknown>;
  /** Defaults to the model's absence from `listLoaded`. */
  isUnloaded?(): Promise<boolean>;
  /** Restores the model with its previous settings. Returns the server's load time in ms, if reported. */
  reload?(): Promise<number | undefined>;
};

export type ResidentModel = { name: string; digest?: string; bytes?: number; vramBytes?: number };
export type ContextRequest = { tokens: number; seconds: number; createAlias(): string };
export type TimingRequest = { messages: unknown[]; maxTokens: number; temperature: number };
export type FixTopic = "tools" | "reasoning" | "cache" | "sampling";

/** In order of priority. A parser error is first because it quotes the model's output, which may match any pattern. */
export const KNOWN_ERROR_KINDS = ["unparseable", "overflow", "runaway", "no_tools"] as const;

/** The behaviour that is specific to one model server. */
export type ServerAdapter = {
  /** A matching `owner` (`owned_by` in /v1/models) selects the adapter without probing for any other. */
  detect?: { route: string; owner?: string };
  /** Undefined if the probe is of another server. Match the body's shape, since a status of 200 proves nothing. */
  describe?(probe: Probe): Promise<ServerDescription | undefined>;
  /** For a server whose model list does not report tool support. */
  supportsTools?(api: ServerApi, model: string): Promise<boolean | undefined>;
  /** Returns the name to send in requests, or undefined if the context size was not set. */
  loadWithContext?(api: ServerApi, model: ServedModel, request: ContextRequest): Promise<string | undefined>;
  /** Deletes a model that was named by `createAlias`. */
  deleteAlias?(api: ServerApi, alias: string): Promise<void>;
  listLoaded?(server: ServerHandle): Promise<ResidentModel[] | undefined>;
  /** Undefined if the server cannot unload the model. */
  getLoader?(handle: ModelHandle): Promise<Loader | undefined>;
  /** For a server that reports timings only in its native API. */
  measureNatively?(handle: ModelHandle, request: TimingRequest): Promise<Usage | undefined>;
  /** Matched against the errors of every server, since proxies relay them. */
  knownErrors?: Partial<Record<(typeof KNOWN_ERROR_KINDS)[number], RegExp>>;
  advice: { context(tokens: number): string } & Partial<Record<FixTopic, string>>;

  /** The context size can be set for each run, and is reported only while the model is loaded. */
  hasDynamicContext?: boolean;
  /** `reasoning_effort` is tried before `chat_template_kwargs`. */
  prefersReasoningEffort?: boolean;
  /** The request fields that make the server continue a trailing assistant message. */
  prefillFields?: Record<string, unknown>;
  supportsResponseFormat?: boolean;
  /** Streams omit errors, and end without a finish reason after `repeatLimit` identical tokens. */
  silentStreamErrors?: { repeatLimit: number };
  /** A tool call that the parser rejects may be dropped, leaving only its token count. */
  dropsUnparseableCalls?: boolean;
};
