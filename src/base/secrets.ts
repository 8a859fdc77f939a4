// The one redactor. Secrets are registered where they enter the process, and redacted wherever data is stored or printed.

import { UsageError } from "./errors.ts";
import { findPathSecrets, findSecretsInText, isCredentialName } from "./find-secrets.ts";
import { isObject } from "./is-object.ts";
import { kebabCase } from "./text.ts";

export const PLACEHOLDER = "[API_KEY]";

/** Maps the pattern of each spelling to its secret. */
const secretsByPattern = new Map<string, string>();
/** Short keys, such as "ollama", that may also be a word of a correct answer. */
const shortSecrets = new Set<string>();
let secretMatcher: RegExp | undefined;

function isDistinctive(secret: string): boolean {
  return secret.length >= 12 || (secret.length >= 8 && /\d/.test(secret) && /[a-z]/i.test(secret));
}

function createMatcher(excludedSecrets = new Set<string>()): RegExp | undefined {
  const patterns = [...secretsByPattern].flatMap(([pattern, secret]) =>
    excludedSecrets.has(secret) ? [] : pattern,
  );
  // Longest first, since one secret may be a prefix of another.
  return patterns.length > 0
    ? new RegExp(patterns.sort((a, b) => b.length - a.length).join("|"), "g")
    : undefined;
}

function addPatterns(secret: string, patterns: string[]): void {
  const previousSize = secretsByPattern.size;
  for (const pattern of patterns) secretsByPattern.set(pattern, secret);
  if (secretsByPattern.size > previousSize) secretMatcher = createMatcher();
}

/** From now on, `secret` is redacted from all that this process stores or prints. */
export function registerSecret(secret: string | undefined): void {
  if (!secret || secret.includes(PLACEHOLDER)) return;
  // A server may echo one key of a list, or a credential without its scheme.
  for (const value of new Set([secret, ...secret.replace(/^(bearer|basic|token) +/i, "").split(",")])) {
    if (isDistinctive(value)) {
      // A tool call's arguments are JSON within a string, where a key is escaped.
      const escaped = JSON.stringify(value).slice(1, -1);
      const spellings = [
        value,
        escaped,
        escaped.replaceAll("/", "\\/"),
        encodeURIComponent(value.toWellFormed()),
      ];
      addPatterns(value, spellings.map(RegExp.escape));
    } else if (value) shortSecrets.add(value);
  }
}

/** Registers the credentials in a shell command, and those in the environment that it inherits. */
export function registerCommandSecrets(command: string, env: Record<string, string | undefined> = {}): void {
  for (const secret of findSecretsInText(command.replace(/\$\{(\w+)\}/g, "$$$1")))
    registerSecret(secret.startsWith("$") ? env[secret.slice(1)] : secret);
  for (const [name, value = ""] of Object.entries(env))
    if (name !== "PWD" && isCredentialName(name) && isDistinctive(value)) registerSecret(value);
}

function redactText(text: string, matcher = secretMatcher): string {
  return matcher ? text.replace(matcher, PLACEHOLDER) : text;
}

/** The registered secrets that occur in JSON data. */
export function findRegisteredSecrets(data: unknown): Set<string> {
  const json = secretMatcher && JSON.stringify(data);
  if (!json) return new Set();
  return new Set(
    [...secretsByPattern].flatMap(([pattern, secret]) => (new RegExp(pattern).test(json) ? secret : [])),
  );
}

/**
 * A copy of JSON data, with the registered secrets replaced in every string and property name.
 * Secrets that occur in `taskContent` are kept: they are part of the task, so replacing them could change its grade.
 */
export function redactSecrets<T>(data: T, taskContent?: unknown): T {
  const taskSecrets = findRegisteredSecrets(taskContent);
  const matcher = taskSecrets.size > 0 ? createMatcher(taskSecrets) : secretMatcher;
  if (!matcher || data === undefined) return data;
  if (typeof data === "string") return redactText(data, matcher) as T;
  return JSON.parse(JSON.stringify(data), (_, value) => {
    if (typeof value === "string") return redactText(value, matcher);
    if (!isObject(value)) return value;
    return Object.fromEntries(
      Object.entries(value).map(([name, member]) => [redactText(name, matcher), member]),
    );
  });
}

/** For a server's error or log, which is never graded: also replaces short keys, and keys that were not registered. */
export function redactDiagnostic(text: string): string {
  const redacted = redactText(text);
  const unregistered = findSecretsInText(redacted).filter(isDistinctive);
  return [...unregistered, ...shortSecrets].reduce(
    (result, secret) =>
      result.replace(new RegExp(`(?<!\\w)${RegExp.escape(secret)}(?!\\w)`, "g"), PLACEHOLDER),
    redacted,
  );
}

function redactEndpoint(endpoint: string): string {
  for (const { previous, secret } of findPathSecrets(endpoint)) {
    registerSecret(secret);
    // In its place in the URL, even a short key is unambiguous.
    if (!isDistinctive(secret))
      addPatterns(secret, [`(?<=${RegExp.escape(`${previous}/`)})${RegExp.escape(secret)}(?![\\w-])`]);
  }
  return redactText(endpoint);
}

function redactEmbeddedSecrets(text: string): string {
  const secrets = findSecretsInText(text);
  secrets.forEach(registerSecret);
  const redacted = secrets.reduce((result, secret) => result.replaceAll(secret, PLACEHOLDER), text);
  return /^https?:\/\/\S+$/.test(redacted) ? redactEndpoint(redacted) : redacted;
}

/** A header may be written as [label, value], { name: label, value } or { key: label, value }. */
function isCredentialLabel(label: unknown): boolean {
  return typeof label === "string" && /^[\w-]+$/.test(label) && isCredentialName(label);
}

function isCredentialField(name: string, parent: Record<string, unknown>): boolean {
  if (name === "value") return isCredentialLabel(parent.name ?? parent.key);
  return name === "key" && "value" in parent ? false : isCredentialName(name);
}

/** The names in these fields are data: a JSON Schema's describe the reply, and those in `logit_bias` are tokens. */
const DATA_NAME_FIELDS = new Set(["properties", "patternProperties", "$defs", "definitions", "logit_bias"]);
/** Lists of words, in which ["pass", "fail"] is not a header. */
const WORD_LIST_FIELD =
  /^(required|enum|examples|propertyOrdering)$|choices?$|stop|words$|strings$|breakers$/i;
/** Fields that describe the reply's syntax, in which `key = "a"` assigns no credential. */
const SYNTAX_FIELD = /(^|_)(grammar|ebnf|regex|pattern|template|stop)$/;
/** A smaller number is a count, as in `draft_token: 3`. */
const MIN_NUMERIC_SECRET = 1000;

/** `isCredential` is true at any depth below a field that has a credential's name. */
function redactRequestField(value: unknown, isCredential = false, fieldName = ""): unknown {
  if (
    isCredential &&
    ((typeof value === "number" && value >= MIN_NUMERIC_SECRET) ||
      (typeof value === "string" && value !== ""))
  ) {
    registerSecret(String(value));
    return PLACEHOLDER;
  }
  if (typeof value === "string") return SYNTAX_FIELD.test(fieldName) ? value : redactEmbeddedSecrets(value);
  if (Array.isArray(value)) {
    const isCredentialPair =
      value.length === 2 && isCredentialLabel(value[0]) && !WORD_LIST_FIELD.test(fieldName);
    return value.map((member, index) =>
      redactRequestField(
        member,
        isCredential || (isCredentialPair && index === 1),
        isObject(member) ? "" : fieldName,
      ),
    );
  }
  if (!isObject(value)) return value;
  const entries = Object.entries(value).map(([name, member]) => {
    const hasCredentialName = !DATA_NAME_FIELDS.has(fieldName) && isCredentialField(name, value);
    return [redactEmbeddedSecrets(name), redactRequestField(member, isCredential || hasCredentialName, name)];
  });
  return Object.fromEntries(entries);
}

function redactSettingFields(value: unknown, name = ""): unknown {
  if (name === "extraBody" || name === "request") return redactRequestField(value);
  if (typeof value === "string") return /endpoints?$/i.test(name) ? redactEndpoint(value) : value;
  if (Array.isArray(value)) return value.map((member) => redactSettingFields(member, name));
  if (!isObject(value)) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, member]) => [key, redactSettingFields(member, key)]),
  );
}

/** Registers the credentials in every endpoint, `extraBody` and `request` of `settings`, and returns a redacted copy. */
export function redactSettings<T>(settings: T): T {
  return redactSecrets(redactSettingFields(settings) as T);
}

/** For settings that are about to be used, so that a key is known before anything can echo it. */
export function registerSettingSecrets(settings: object): void {
  redactSettingFields(settings);
}

export function hasPlaceholder(value: unknown): boolean {
  return JSON.stringify(value ?? null).includes(PLACEHOLDER);
}

/** True if `settings` hold a credential, whether redacted or not. */
export function hasSecret(settings: object): boolean {
  return hasPlaceholder(redactSettings(settings));
}

/** Throws if a setting was read from a stored run without its key, so that the placeholder is never sent. */
export function assertNoPlaceholder(settings: object, advice = "Give it again"): void {
  const problems = Object.entries(settings)
    .filter(([, value]) => hasPlaceholder(value))
    .map(([name, value]) => {
      const flag = `--${kebabCase(name).replace(/^endpoints$/, "endpoint")}`;
      const text = isObject(value) ? JSON.stringify(value) : String(value);
      return `${flag} is ${text}, because keys are not stored. ${advice}, with the key in place of ${PLACEHOLDER}.`;
    });
  if (problems.length > 0) throw new UsageError(problems.join("\n"));
}
