import { describeChanges } from "../base/changes.ts";
import { UsageError } from "../base/errors.ts";
import { fingerprint } from "../base/hash.ts";
import { displayPath } from "../base/paths.ts";
import { kebabCase, listSome } from "../base/text.ts";
import { isIdentified } from "../model/deployment.ts";
import { getPortableModelName } from "../model/replicas.ts";
import { formatAgent } from "./agent-info.ts";
import type { Header } from "./records.ts";
import { redactHeader } from "./redact.ts";
import { endpointsOf, pickSettings } from "./settings.ts";
import type { StoredRun } from "./store.ts";

/** Everything that must stay the same for attempts to belong to one run, by the name that a user knows. */
function conditionsOf({
  settings,
  options,
  deployment,
  promptsHash,
  sandbox,
  bench,
  regrades,
}: Header): Record<string, unknown> {
  const flags = pickSettings(settings, ({ affects }) => affects === "replies" || affects === "scores");
  return {
    ...Object.fromEntries(
      Object.entries({ ...flags, ...options }).map(([key, value]) => [`--${kebabCase(key)}`, value]),
    ),
    "--sandbox": sandbox?.name,
    "the server": [deployment.server, deployment.version].filter(Boolean).join(" "),
    "the model's weights": deployment.identity,
    "the context window": deployment.window,
    "the hash of bench's prompts and tools": promptsHash,
    "the version of bench that grades (`bench regrade` moves a run to this one)": (
      regrades?.at(-1)?.bench ?? bench
    ).version,
  };
}

/** A shared run records its first endpoint's path to the model, and may have to go on without that endpoint. */
export function nameToResume({ settings, deployment }: Header, model = deployment.model): string {
  return settings.endpoints ? getPortableModelName(model) : model;
}

/** How a run that would start now differs from a stored one. Empty if it can continue it. */
export function differences(
  stored: Header,
  current: Header,
  gradedHashes = new Map<string, string>(),
): string[] {
  // Compared without keys, as `stored` is. So a key may be rotated between sessions.
  const now = redactHeader(current);
  const storedAgent = formatAgent(stored.agent);
  const currentAgent = formatAgent(now.agent);
  // No flag or regrade resolves this difference, so the others are not listed.
  if (storedAgent !== currentAgent) {
    return [
      `the agent was ${storedAgent} and is now ${currentAgent}: their prompts and tools differ, and one score cannot mix them`,
    ];
  }
  // More time changes nothing for replies that ended by themselves, and is the cure for a slow prefill.
  const httpTimeout = Math.min(stored.settings.httpTimeout, now.settings.httpTimeout);
  const before = { "--model": nameToResume(stored), ...conditionsOf(stored) };
  const after = {
    "--model": nameToResume(stored, now.deployment.model),
    ...conditionsOf({ ...now, settings: { ...now.settings, httpTimeout } }),
  };
  const word = (name: string, was: string, is: string) => `${name} was ${was} and is now ${is}`;
  const found = describeChanges(before, after, word);

  // A server that identifies its weights may move. Of others, only the address says what they serve.
  const [had, has] = [endpointsOf(stored.settings), endpointsOf(now.settings)];
  if (!isIdentified(stored.deployment) && !has.some((endpoint) => had.includes(endpoint))) {
    const addresses = (endpoints: string[]) => ({ "--endpoint": endpoints.join(", ") || undefined });
    found.push(...describeChanges(addresses(had), addresses(has), word));
  }
  if (now.bar && fingerprint(now.bar) !== fingerprint(stored.bar))
    found.push(
      `--bar was ${JSON.stringify(stored.bar) ?? "unset"}, and cannot be set or changed once a run has begun`,
    );
  for (const [name, { id }] of Object.entries(now.toolchains)) {
    if ((stored.toolchains[name]?.id ?? id) !== id)
      found.push(`the ${name} toolchain was rebuilt or replaced`);
  }
  const [old, fresh] = [stored, now].map(({ items }) => new Map(items.map((item) => [item.id, item])));
  const changes = {
    "items were removed": stored.items.filter(({ id }) => !fresh?.has(id)),
    "items were added": now.items.filter(({ id }) => !old?.has(id)),
    "items have changed": stored.items.filter(
      ({ id, hash }) => fresh?.has(id) && fresh.get(id)?.hash !== (gradedHashes.get(id) ?? hash),
    ),
  };
  for (const [what, items] of Object.entries(changes)) {
    if (items.length > 0) found.push(`${what}: ${listSome(items.map(({ id }) => id))}`);
  }
  return found;
}

export function cannotResume(folder: string, found: string[]): UsageError {
  return new UsageError(
    `Cannot resume ${displayPath(folder)}:\n${found.map((line) => `  ${line}\n`).join("")}` +
      "Put that back as it was, or leave out --resume to start a new run.",
  );
}

/** Refuses a changed run. A longer time limit, or a toolchain that was missing at first, is recorded. */
export function continueRun(run: StoredRun, now: Header): void {
  const gradedHashes = new Map(
    run.slots().flatMap((slot) => {
      const hash = run.standing(slot)?.itemHash;
      return hash ? [[slot.id, hash] as const] : [];
    }),
  );
  const found = differences(run.header, now, gradedHashes);
  const { settings, toolchains } = run.header;
  const { httpTimeout } = now.settings;
  if (
    httpTimeout > settings.httpTimeout &&
    run.slots().some((slot) => run.standing(slot)?.outcome?.cause === "timeout")
  ) {
    found.push(
      `--http-timeout was ${settings.httpTimeout} and is now ${httpTimeout}, and some replies were cut at the old limit`,
    );
  }
  if (found.length > 0) throw cannotResume(run.folder, found);
  const header = {
    ...run.header,
    settings: { ...settings, httpTimeout },
    toolchains: { ...now.toolchains, ...toolchains },
  };
  if (fingerprint(header) === fingerprint(run.header)) return;
  run.writeHeader(header);
}
