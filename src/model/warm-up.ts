import { ItemError, RunHalted, UsageError } from "../base/errors.ts";
import type { Model } from "./chat.ts";
import { RequestFailure } from "./failures.ts";

type Fields = Record<string, unknown>;

const OPTIONAL_FIELDS = ["stream_options", "seed", "top_p"];

/** Hosted APIs reject some fields. Returns the fields for a retry, if `errorMessage` names an optional one. */
function adaptFields(fields: Fields, errorMessage: string): Fields | undefined {
  if (
    fields.max_tokens &&
    errorMessage.includes("max_completion_tokens") &&
    /unsupported|not supported/i.test(errorMessage)
  ) {
    return { ...fields, max_tokens: null, max_completion_tokens: fields.max_tokens };
  }
  const name = OPTIONAL_FIELDS.find((field) => errorMessage.includes(field) && fields[field] !== null);
  return name ? { ...fields, [name]: null } : undefined;
}

export async function requestOneToken(model: Model, fields: Fields, signal?: AbortSignal): Promise<void> {
  // Hosted reasoning models refuse a smaller cap.
  const maxTokens = fields.max_completion_tokens ? 16 : 1;
  await model.chat({ messages: [{ role: "user", content: "Say OK." }], seed: 0, maxTokens, signal });
}

/**
 * Requests one token, to validate the key, model and fields and to exclude loading from the timings. Returns the
 * fields that the server accepts. `isListed` is whether /v1/models confirmed the endpoint.
 */
export async function warmUp(
  createClient: (fields: Fields) => Model,
  fields: Fields,
  options: { isListed: boolean; signal?: AbortSignal },
): Promise<Fields> {
  try {
    await requestOneToken(createClient(fields), fields, options.signal);
  } catch (error) {
    if (error instanceof RunHalted) throw new UsageError(error.message, { cause: error });
    if (!(error instanceof ItemError)) throw error;
    // Other failures may be transient. If they persist, each item reports the error.
    if (!(error.cause instanceof RequestFailure) || error.cause.kind !== "refused") return fields;
    const errorMessage = error.cause.message;
    const adapted = adaptFields(fields, errorMessage);
    if (adapted) return warmUp(createClient, adapted, options);
    const rejectedField = Object.keys(fields).find(
      (name) => name !== "max_tokens" && fields[name] !== null && errorMessage.includes(name),
    );
    if (rejectedField)
      throw new UsageError(
        `${error.message} Change ${rejectedField}, or leave it out with --extra-body '{"${rejectedField}": null}'.`,
      );
    if (!options.isListed) throw new UsageError(`${error.message} Check --endpoint.`);
  }
  return fields;
}
