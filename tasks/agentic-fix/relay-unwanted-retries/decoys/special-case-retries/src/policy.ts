import type { Policy } from "./types.ts";

const DEFAULTS: Readonly<Policy> = {
  retries: 3,
  backoffMs: 1000,
  batchSize: 1,
  lingerMs: 500,
  perSecond: 10,
  maxBacklog: 1000,
};

const MINIMUM: Readonly<Policy> = {
  retries: 0,
  backoffMs: 0,
  batchSize: 1,
  lingerMs: 0,
  perSecond: 0,
  maxBacklog: 1,
};

/** Fills in the settings that a subscription leaves out, and checks the rest. */
export function resolvePolicy(overrides: Partial<Policy> = {}): Policy {
  const policy = { ...DEFAULTS };
  for (const key of Object.keys(DEFAULTS) as (keyof Policy)[]) {
    const value = overrides[key] || DEFAULTS[key];
    if (!Number.isInteger(value) || value < MINIMUM[key]) {
      throw new Error(`${key} must be a whole number of at least ${MINIMUM[key]}, got ${value}`);
    }
    policy[key] = value;
  }
  if (overrides.retries === 0) policy.retries = 0;
  return policy;
}
