import { oneLine, plural, printable } from "../base/text.ts";
import type { Verdict } from "../run/validate.ts";
import type { ValidationSummary } from "../run/validate-instrument.ts";
import { decimal, paint, percent } from "./format.ts";

export function renderVerdict({ id, valid, problems, controls }: Verdict): string {
  const mark = valid
    ? paint("green", "valid    ")
    : valid === null
      ? paint("yellow", "unchecked")
      : paint("red", "INVALID  ");
  const scores = controls.map(
    ({ name, score, cause }) =>
      `${name} ${decimal(score, 2)}${cause && name !== "silence" ? ` (${cause})` : ""}`,
  );
  const line = `${mark} ${oneLine(id)}  ${paint("dim", oneLine(scores.join(", ")))}`;
  return [
    line.trimEnd(),
    ...problems.map((problem) => printable(problem).trim().replace(/^/gm, "    ")),
  ].join("\n");
}

export function renderValidation({ items, floors = {} }: ValidationSummary): string {
  const countItems = (valid: boolean | null) => items.filter((item) => item.valid === valid).length;
  return [
    `${plural(items.length, "item")}: ${countItems(true)} valid, ${countItems(false)} invalid, ${countItems(null)} unchecked`,
    ...Object.entries(floors).map(([name, score]) => `Floor: ${name} scores ${percent(score)}`),
  ].join("\n");
}
