import { oneLine, plural } from "../base/text.ts";
import type { Board, Place, Row } from "../decide/board.ts";
import { shortlistOf } from "../decide/shortlist.ts";
import { type Colour, paint, percent, range, table } from "./format.ts";
import { choiceSentence, describeSpill, rate } from "./verdict.ts";

const COLOURS: Record<Place, Colour> = {
  best: "green",
  tied: "green",
  unsettled: "yellow",
  behind: "dim",
  unranked: "dim",
};

/** With a tie, the top score is no more the best than the others. */
export function placeName({ place, measured }: Row, { rows }: Board): string {
  if (measured.summary.control) return "control";
  if (place === "unranked" || rows.every((row) => !row.measured.summary.score)) return "–";
  return place === "best" && rows.some((row) => row.place === "tied") ? "tied" : place;
}

export function rowNotes(row: Pick<Row, "measured" | "partial" | "spill">): string {
  const { concurrency } = row.measured.header.settings;
  return [
    describeSpill(row),
    concurrency > 1 && `speed of one of ${concurrency} streams`,
    row.partial && `partial: ${row.partial}`,
  ]
    .filter(Boolean)
    .join("; ");
}

function scoreTable(board: Board): string {
  const rows = board.rows.map((row) => {
    const { score, interval, metrics } = row.measured.summary;
    return [
      oneLine(row.name),
      paint(COLOURS[row.place], placeName(row, board)),
      score === null ? "–" : percent(score),
      interval ? range(interval) : "–",
      rate(row.solvedPerHour),
      rate(metrics.tokensPerSecond),
      rowNotes(row),
    ];
  });
  return table(["model", "place", "score", "95% interval", "solved/hour", "tokens/s", ""], rows);
}

function speedTable({ rows }: Board): string {
  return table(
    ["model", "tokens/s", "prefill tokens/s", ""],
    rows.map((row) => {
      const { tokensPerSecond, prefillTokensPerSecond } = row.measured.summary.metrics;
      return [oneLine(row.name), rate(tokensPerSecond), rate(prefillTokensPerSecond), rowNotes(row)];
    }),
  );
}

/** A table for each role, and then the boards that rank nobody, such as `speed`. */
export function renderShortlist(boards: Board[]): string {
  const choices = shortlistOf(boards);
  const titleOf = ({ name, version, items }: Board) =>
    oneLine(`${name}, version ${version}, ${plural(items, "item")}`);
  const others = boards.filter((board) => !choices.some((choice) => choice.board === board));
  return [
    ...choices.map((choice) =>
      [
        paint("bold", oneLine(`${choice.role}: ${choiceSentence(choice)}`)),
        paint("dim", titleOf(choice.board)),
        scoreTable(choice.board),
      ].join("\n"),
    ),
    ...others.map((board) => {
      const isUnscored = board.rows[0]?.measured.instrument.isUnscored;
      return `${paint("bold", titleOf(board))}\n${isUnscored ? speedTable(board) : scoreTable(board)}`;
    }),
  ].join("\n\n");
}
