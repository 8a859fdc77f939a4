import { styleText } from "node:util";
import stringWidth from "string-width";

export type Colour = "bold" | "dim" | "red" | "green" | "yellow" | "cyan";

/** Always adds the escape codes, so that the result does not depend on the terminal. `print` strips them. */
export function paint(colour: Colour, text: string): string {
  return styleText(colour, text, { validateStream: false });
}

/** Only a perfect score is 100%, and only nothing at all is 0%. */
export function percent(share: number): string {
  const rounded = Math.round(share * 100);
  if (rounded === 100 && share < 1) return ">99%";
  return rounded === 0 && share > 0 ? "<1%" : `${rounded}%`;
}

export function range([low, high]: [number, number]): string {
  return `${Math.floor(low * 100 + 1e-9)}–${Math.ceil(high * 100 - 1e-9)}%`;
}

export function decimal(value: number, places = 1): string {
  return String(Number(value.toFixed(places)));
}

export function duration(seconds: number): string {
  if (seconds < 59.5) return `${seconds < 10 ? seconds.toFixed(1) : Math.round(seconds)} s`;
  const [whole, minutes] = [Math.round(seconds), Math.round(seconds / 60)];
  return whole < 3600
    ? `${Math.floor(whole / 60)} min ${whole % 60} s`
    : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

/** Aligned columns under a heading. Cells must be printable already. */
export function table(heading: string[], rows: string[][]): string {
  const all = [heading.map((cell) => paint("dim", cell)), ...rows];
  const widths = heading.map((_, column) =>
    all.reduce((most, row) => Math.max(most, stringWidth(row[column] ?? "")), 0),
  );
  const pad = (cell: string, column: number) => cell + " ".repeat((widths[column] ?? 0) - stringWidth(cell));
  return all.map((row) => row.map(pad).join("  ").trimEnd()).join("\n");
}

const orUnknown = (format: (value: number) => string) => (value: number | undefined) =>
  value === undefined ? "unknown" : format(value);

/** What the server does not tell is never shown as 0. */
export const shown = {
  count: orUnknown((value) => decimal(value, 0)),
  rate: orUnknown((value) => decimal(value, value < 1 ? 2 : 1)),
  time: orUnknown((ms) => (ms < 1000 ? `${decimal(ms, ms < 10 ? 1 : 0)} ms` : duration(ms / 1000))),
  size: orUnknown((bytes) => (bytes < 1e9 ? `${decimal(bytes / 1e6, 0)} MB` : `${decimal(bytes / 1e9)} GB`)),
};
