import { groupBy } from "../src/base/group-by.ts";
import { plural } from "../src/base/text.ts";
import { filterTree, overlay, type Tree } from "../src/base/tree.ts";
import type { Figures, Instrument, Result } from "../src/run/instrument.ts";
import type { Header, Scored } from "../src/run/records.ts";
import { mean } from "../src/stats/estimate.ts";
import { gradeProduct, productBaseline } from "../src/task/grade-product.ts";
import type { Task } from "../src/task/task.ts";
import { agenticInstrument } from "./agentic.ts";

const SYSTEM_PROMPT = `You are a software engineer. Build the product that the user's plan describes, in your workspace.
Use the tools to write it, and to build and test it. There is no network, so use only the packages that the plan names.
It will be judged by building it from your source files, running your tests, and using it as the plan describes. \
Follow the plan's names, shapes and codes exactly. Call finish when you are done.`;

/** A decoy holds only what differs from the reference. A blank file takes the reference's file away. */
export function decoyFiles({ reference }: Pick<Task, "reference">, files: Tree): Tree {
  const isRemoved = (path: string) => reference.has(path) && files.get(path)?.bytes.toString().trim() === "";
  return filterTree(overlay(reference, files), (path) => !isRemoved(path));
}

/** A decoy's folder is named <gate>-<fault>, and that gate must be the first that it fails. */
export function problemWithDecoy(name: string, { checks, cause, detail }: Scored): string | undefined {
  if (checks.length === 0) return `The decoy ${name} reaches no gate (${cause}: ${detail}).`;
  const gates = checks.map((check) => check.name);
  const [meant] = gates
    .filter((gate) => `${name}-`.toLowerCase().startsWith(`${gate.toLowerCase()}-`))
    .sort((a, b) => b.length - a.length);
  if (!meant)
    return `The decoy ${name} names no gate. Rename it <gate>-${name}, with one of: ${gates.join(", ")}.`;
  const failure = checks.find(({ passed }) => !passed);
  if (failure?.name === meant) return undefined;
  const output = failure?.output ? `\n${failure.output.trim().slice(0, 1500)}` : "";
  return `The decoy ${name} should first fail ${meant}, but fails ${failure?.name} (${failure?.detail}).${output}`;
}

export function productFigures(results: Result[], { settings }: Pick<Header, "settings">): Figures {
  const scored = results.flatMap(({ id, outcome }) =>
    outcome.status === "scored" ? { id, isWhole: outcome.facts?.allGatesPassed === true } : [],
  );
  if (scored.length === 0) return { metrics: { allGatesPassed: null } };
  const byTask = groupBy(scored, ({ id }) => id).map(([, repeats]) =>
    mean(repeats.map(({ isWhole }) => Number(isWhole))),
  );
  const whole = scored.filter(({ isWhole }) => isWhole).length;
  const total = plural(scored.length, settings.repeats > 1 ? "attempt" : "task");
  return {
    metrics: { allGatesPassed: mean(byTask) },
    notes: [`The score is the share of gates passed. ${whole} of ${total} passed every gate.`],
  };
}

/** An instrument in which the model builds a product from a plan. Its tasks are in tasks/<name>/. */
export function productInstrument(about: Pick<Instrument, "name" | "purpose">) {
  return agenticInstrument({
    ...about,
    systemPrompt: SYSTEM_PROMPT,
    baseline: productBaseline,
    grade: gradeProduct,
    figures: productFigures,
    decoyFiles,
    problemWithDecoy,
  });
}
