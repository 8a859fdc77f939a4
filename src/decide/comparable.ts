import { UsageError } from "../base/errors.ts";
import { fingerprint } from "../base/hash.ts";
import { listSome } from "../base/text.ts";
import { formatAgent } from "../run/agent-info.ts";
import type { Header } from "../run/records.ts";
import { pickSettings } from "../run/settings.ts";
import type { Measured } from "./measured.ts";

/** Throws if a difference between these runs could come from the yardstick and not from the models. */
export function refuseUnlike(incumbent: Measured, challenger: Measured): void {
  const [a, b] = [incumbent.summary.run, challenger.summary.run];
  const refuse = (why: string) => new UsageError(`Cannot compare ${a} with ${b}: ${why}`);
  if (incumbent.run.folder === challenger.run.folder) throw refuse("they are one run. Name two.");
  if (incumbent.header.instrument !== challenger.header.instrument) {
    throw refuse(
      `the first is a run of ${incumbent.header.instrument}, and the second of ${challenger.header.instrument}. ` +
        "Name two runs of one instrument.",
    );
  }

  const judges = new Map([...incumbent.judges, ...challenger.judges].map(({ hash, model }) => [hash, model]));
  if (judges.size > 1) {
    const names = [...new Set(judges.values())];
    const which = names.length > 1 ? listSome(names) : `${names[0]} with other weights, seed or rubric`;
    throw refuse(
      `they were graded by different judges (${which}). Give both the same one: bench regrade <run> --judge-model <model>`,
    );
  }

  const shared = [...incumbent.items.values()].flatMap((item) => {
    const other = challenger.items.get(item.id);
    return other ? [[item, other] as const] : [];
  });
  if (shared.length === 0) throw refuse("they have no item in common. Run both on the same items.");
  const changed = shared.filter(
    ([x, y]) => x.score !== undefined && y.score !== undefined && x.version !== y.version,
  );
  if (changed.length > 0) {
    throw refuse(
      `items have changed between them (${listSome(changed.map(([{ id }]) => id))}). ` +
        "If only their tests or keys changed, regrade the older run; otherwise run it again.",
    );
  }
}

function conditionsOf(header: Header): Record<string, unknown> {
  const { settings, options, deployment, sandbox, toolchains, hardware, promptsHash, bench } = header;
  return {
    server: [deployment.server, deployment.version].filter(Boolean).join(" "),
    quantisation: deployment.identity.quantisation,
    window: deployment.window,
    agent: formatAgent(header.agent),
    ...pickSettings(settings, ({ affects }) => affects),
    ...options,
    hardware,
    sandbox: sandbox?.name,
    ...Object.fromEntries(
      Object.entries(toolchains).map(([name, { version }]) => [`${name} toolchain`, version]),
    ),
    prompts: promptsHash,
    bench: bench.version,
  };
}

export type SettingDifference = { setting: string; incumbent: unknown; challenger: unknown };

/** What else differs beside the model, and so may be part of the difference. */
export function settingDifferences(incumbent: Header, challenger: Header): SettingDifference[] {
  const [a, b] = [conditionsOf(incumbent), conditionsOf(challenger)];
  return Object.keys({ ...a, ...b })
    .filter((setting) => fingerprint(a[setting]) !== fingerprint(b[setting]))
    .map((setting) => ({ setting, incumbent: a[setting] ?? null, challenger: b[setting] ?? null }));
}
