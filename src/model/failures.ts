import { z } from "zod";
import { KNOWN_ERROR_KINDS } from "./servers/adapter.ts";
import { ADAPTERS } from "./servers/registry.ts";

const detailSchema = z.object({
  message: z.string().nullish(),
  type: z.string().nullish(),
  code: z.union([z.string(), z.number()]).nullish(),
  n_ctx: z.number().nullish(),
  n_prompt_tokens: z.number().nullish(),
});

// The error may be a nested object, a string or a flat object.
const bodySchema = z.union([
  z.object({ error: detailSchema }).transform(({ error }) => error),
  z.object({ error: z.string() }).transform(({ error }) => detailSchema.parse({ message: error })),
  z.object({ detail: z.string() }).transform(({ detail }) => detailSchema.parse({ message: detail })),
  detailSchema,
]);

export type FailureKind =
  | (typeof KNOWN_ERROR_KINDS)[number]
  | "unauthorized"
  | "no_quota"
  | "unknown_model"
  | "loading"
  | "busy"
  | "dropped"
  | "cut"
  | "stalled"
  | "refused";

/** The first match wins. Message patterns precede status codes, which servers use inconsistently. */
const FAILURE_PATTERNS: [FailureKind, RegExp | undefined][] = [
  ...KNOWN_ERROR_KINDS.flatMap((kind) =>
    Object.values(ADAPTERS).map(({ knownErrors }): [FailureKind, RegExp | undefined] => [
      kind,
      knownErrors?.[kind],
    ]),
  ),
  ["no_quota", /insufficient_quota|^402 /],
  ["unauthorized", /^40[13] /],
  ["unknown_model", /model_not_found|^40[04] .*model.{0,200} (not found|does not exist)/i],
  ["loading", /^503 .*loading/i],
  ["busy", /^(429|503) /],
  ["dropped", /^(408|5\d\d|200) /],
];

/** A failed request. ChatClient attributes it to the model or to the server. */
export class RequestFailure extends Error {
  /** For an overflow: the context size and the prompt size, if the server reports them. */
  window?: number;
  promptTokens?: number;
  retryAfterMs?: number;

  constructor(
    readonly kind: FailureKind,
    message: string,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}

/** An error inside a stream has the status 200. */
export function parseFailure(status: number, body: unknown): RequestFailure {
  const detail = bodySchema.safeParse(body).data;
  const message = (detail?.message ?? (typeof body === "string" ? body : JSON.stringify(body ?? ""))).slice(
    0,
    2000,
  );
  const searchText = `${status} ${detail?.type ?? ""} ${detail?.code ?? ""} ${message}`;
  const kind = FAILURE_PATTERNS.find(([, pattern]) => pattern?.test(searchText))?.[0] ?? "refused";
  const failure = new RequestFailure(
    kind,
    `${status === 200 ? "error in the stream" : `HTTP ${status}`}: ${message}`,
  );
  const reportedWindow = /(?:context (?:length|size)(?: is| of)?(?: only)?|n_ctx\W{0,4}) ?\(?(\d+)/i.exec(
    message,
  )?.[1];
  failure.window = detail?.n_ctx ?? (reportedWindow ? Number(reportedWindow) : undefined);
  failure.promptTokens = detail?.n_prompt_tokens ?? undefined;
  return failure;
}
