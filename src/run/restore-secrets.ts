import { fingerprint } from "../base/hash.ts";
import { hasPlaceholder, redactSettings } from "../base/secrets.ts";
import { normalizeEndpoint } from "../model/endpoint.ts";
import type { Settings } from "./settings.ts";

/** The candidate that differs from the stored value only in its keys, or else the stored value. */
function restoreSetting<T>(name: keyof Settings, stored: T, candidates: T[]): T {
  if (!hasPlaceholder(stored)) return stored;
  const expected = fingerprint({ [name]: stored });
  return candidates.find((value) => fingerprint(redactSettings({ [name]: value })) === expected) ?? stored;
}

export function restoreEndpoint(stored: string | undefined, candidates: (string | undefined)[]) {
  const normalize = (endpoint: string | undefined) => endpoint && normalizeEndpoint(endpoint);
  return hasPlaceholder(stored)
    ? restoreSetting("endpoint", normalize(stored), candidates.map(normalize))
    : stored;
}

export function restoreExtraBody(stored: Settings["extraBody"] | undefined, candidates: (typeof stored)[]) {
  return restoreSetting("extraBody", stored, candidates);
}
