import { createHash } from "node:crypto";
import { isObject } from "./is-object.ts";

export function sha256(data: string | Uint8Array): string {
  return createHash("sha256").update(data).digest("hex");
}

/** A short hash of JSON data, whatever the order of its keys. */
export function fingerprint(value: unknown): string {
  const sortKeys = (_: string, part: unknown) =>
    isObject(part) ? Object.fromEntries(Object.entries(part).sort(([a], [b]) => (a < b ? -1 : 1))) : part;
  return sha256(JSON.stringify(value ?? null, sortKeys)).slice(0, 16);
}
