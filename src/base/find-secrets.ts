// Recognises credentials in settings, by name or by shape. secrets.ts redacts them.

import { URL_LOGIN } from "./url-login.ts";

const CREDENTIAL_SUFFIX =
  /(apikey|token|secret|password|passwd|passphrase|credential|authori[sz]ation|authentication|cookie|signature)$/;
/** Whole words only: "monkey" and "author" name no credential. */
const CREDENTIAL_WORD =
  /^((access|secret|private|auth|app|client|license|master|session|subscription)?key|o?auth|bearer|jwt|pat|pass|pwd?|sig|cred)$/;
/** Request fields about a tokenizer's tokens, or about a lookup key. */
const NON_CREDENTIAL_NAME =
  /(^| )(eos|bos|eot|pad|unk|sep|cls|mask|stop|start|end|think|thinking|special|banned|preserved|image|max|min|num|n|per) ?(\w+ )?tokens?$|(^| )(cache|sort|routing|partition|idempotency) ?key$/;
const KEY_PREFIX =
  /(?<![\w-])(?:(?:sk|pk|rk|xai|nvapi|pplx|csk|glpat)-|(?:sk|hf|gsk|fw|r8|ghp|gho|github_pat)_|AIza|AKIA|eyJ)[\w.~+=-]{8,}/g;

/** True for api_key, X-Api-Key, accessToken or HF_TOKEN, and false for max_tokens or eos_token. */
export function isCredentialName(name: string): boolean {
  const words = name
    .replace(/([a-z\d])([A-Z])/g, "$1 $2")
    .toLowerCase()
    .split(/[^a-z]+/)
    .filter(Boolean);
  if (words.length > 1 && /^(value|id|header|string|json|base)$/.test(words.at(-1) ?? "")) words.pop();
  if (NON_CREDENTIAL_NAME.test(words.join(" "))) return false;
  // "tokens" is nearly always a count.
  if (words.at(-1) === "tokens") return /^(api|access|auth|bearer)$/.test(words.at(-2) ?? "");
  const lastWord = (words.at(-1) ?? "").replace(/(?<!s)s$/, "");
  return CREDENTIAL_WORD.test(lastWord) || CREDENTIAL_SUFFIX.test(lastWord);
}

/** The parts of a name such as v1beta, gpt-4o-mini, SmolLM3-3B, Q4_K_M, 8x7B or w4a16. */
const NAME_PART =
  /^([A-Z]?[a-z]{0,13}([A-Z]{1,4}|[A-Z][a-z]{2,})?\d{0,2}|[a-z]?\d{1,4}[a-z]?|v\d[a-z]+\d?|\d{1,2}x\d{1,3}b|w\d{1,2}a\d{1,2})$/i;
const MODEL_COLLECTION = /^(models?|deployments|upstream|engines)$/;

function isNamePart(part: string): boolean {
  const caseChangeCount = part.match(/[a-z][A-Z]/g)?.length ?? 0;
  return part.length <= 14 && caseChangeCount <= 1 && NAME_PART.test(part);
}

/** A key in a path has no label, so a long segment is a secret unless it reads as a name. */
function isSecretSegment(segment: string, previous: string): boolean {
  if (/^(v\d+|api|openai|chat|models)?$/.test(segment)) return false;
  if (isCredentialName(previous) || segment.match(KEY_PREFIX)) return true;
  if (segment.length < 8 || MODEL_COLLECTION.test(previous)) return false;
  const parts = segment.split(/[-_.:@=]/);
  const isPassphrase = segment.length >= 24 && !/\d/.test(segment);
  return (
    isPassphrase ||
    /secret|token|passw/i.test(segment) ||
    parts.some(isCredentialName) ||
    !parts.every(isNamePart)
  );
}

/** The secret segments of an endpoint's path, each with the text before it: the host, or the previous segment. */
export function findPathSecrets(endpoint: string): { previous: string; secret: string }[] {
  const [host = "", ...segments] = endpoint
    .replace(/^[a-z]+:\/\//i, "")
    .replace(/[?#].*/s, "")
    .split("/");
  return segments.flatMap((secret, index) => {
    const previous = segments[index - 1];
    return isSecretSegment(secret, previous ?? "") ? { previous: previous ?? host, secret } : [];
  });
}

/** `--name value`, `name=value` or `"name": "value"`. The value is a lookahead, since it may hold another assignment. */
const ASSIGNMENT =
  /(?<![\w-])(?:(--?[a-z][\w-]*)[\s\\]+|([\w-]+)\\?["']? ?[:=] ?)(?=(?:(?:bearer|basic) +)?(?:\\?"([^"\\]+)|'([^']+)|([^\s"'&;<>(){}:=\\-][^\s"'&;<>(){}\\]*)))/gi;
/** A Basic credential is base64, which "Basic step-by-step" is not. */
const AUTHORIZATION = /\b(?:Bearer|Basic(?= +[A-Za-z\d+/]+(?![\w-]))) +([\w.~+/=-]*[\d_-][\w.~+/=-]*)/g;

/** The credentials in free text, such as a shell command, a header or a log line. */
export function findSecretsInText(text: string): string[] {
  const assigned = [...text.matchAll(ASSIGNMENT)].flatMap(([, flag, name, ...values]) =>
    isCredentialName(flag ?? name ?? "") ? (values.find(Boolean) ?? []) : [],
  );
  const passwords = [...text.matchAll(URL_LOGIN)].flatMap(([, , password]) => password ?? []);
  const captured = [AUTHORIZATION, KEY_PREFIX].flatMap((pattern) =>
    [...text.matchAll(pattern)].map(([match, secret]) => secret ?? match),
  );
  return [...new Set([...assigned, ...passwords, ...captured])];
}
