import { dot, gridY, line, ruleX, type Scale, type ScaleOptions, scale, text } from "@observablehq/plot";
import stringWidth from "string-width";
import { clip, oneLine } from "../../base/text.ts";
import type { Row } from "../../decide/board.ts";
import { caveatOf } from "../../decide/speed.ts";
import { isModel } from "../digest.ts";
import { decimal, percent } from "../format.ts";
import { secondsPerItem } from "../tables.ts";
import { chart, FONT_SIZE } from "./chart.ts";
import { html, type Markup } from "./markup.ts";

type Point = { name: string; score: number; low: number; high: number; seconds: number; isWhole: boolean };

/** A score over a smaller share of the items than this cannot put another model off the frontier. */
const NEARLY_ALL = 0.9;
const HEIGHT = 320;
const MARGIN = { marginLeft: 42, marginRight: 8, marginTop: 24, marginBottom: 42 };
const SIZES = { wide: 944, narrow: 340 };

/** Those that no other beats on both score and time, quickest first. */
function frontierOf(points: Point[]): Point[] {
  const beats = (a: Point, b: Point) =>
    a.score >= b.score && a.seconds <= b.seconds && (a.score > b.score || a.seconds < b.seconds);
  return points
    .filter((point) => !points.some((other) => beats(other, point)))
    .sort((a, b) => a.seconds - b.seconds);
}

/** Gives each point in turn the first free place beside it. One with none keeps only its tooltip. */
function labelMarks(labelled: Point[], all: Point[], x: Scale, y: Scale) {
  const [left = 0, right = 0] = x.range ?? [];
  const centreOf = ({ seconds, score }: Point) => ({
    x: Number(x.apply(seconds)),
    y: Number(y.apply(score)),
  });
  const taken = all.map((point) => ({ ...centreOf(point), half: 5 }));
  return labelled.flatMap((point) => {
    const centre = centreOf(point);
    const label = clip(point.name, 32);
    const half = 0.29 * FONT_SIZE * stringWidth(label);
    const inward = Math.max(left + half, Math.min(right - half, centre.x)) - centre.x;
    const beside = [-9, 9, 0].flatMap((dy) => [-1, 1].map((side) => ({ dx: side * (half + 9), dy })));
    const place = [...beside, { dx: inward, dy: -15 }, { dx: inward, dy: 15 }].find(({ dx, dy }) => {
      const [atX, atY] = [centre.x + dx, centre.y + dy];
      const isClearOf = (box: (typeof taken)[number]) =>
        Math.abs(box.x - atX) > box.half + half + 3 || Math.abs(box.y - atY) > FONT_SIZE;
      return atX - half > left - 1 && atX + half < right + 1 && atY <= y.apply(0) && taken.every(isClearOf);
    });
    if (!place) return [];
    taken.push({ x: centre.x + place.dx, y: centre.y + place.dy, half });
    return text([point], {
      x: "seconds",
      y: "score",
      text: () => label,
      fill: "var(--ink)",
      stroke: "var(--paper)",
      ...place,
    });
  });
}

function scatter(points: Point[], frontier: Point[], width: number): Markup {
  const times = points.map(({ seconds }) => seconds);
  const [least, most] = [Math.min(...times), Math.max(...times)];
  const x: ScaleOptions = {
    ...(most > 10 * least
      ? { type: "log", domain: [least / 1.5, most * 1.5] }
      : { type: "linear", domain: [least * 0.6, most * 1.15] }),
    range: [MARGIN.marginLeft, width - MARGIN.marginRight],
  };
  const y: ScaleOptions = { domain: [0, 1], range: [HEIGHT - MARGIN.marginBottom, MARGIN.marginTop] };
  const hasRoomForAll = points.length <= width / 80;
  const labelled = new Set([
    ...frontier.toReversed(),
    ...(hasRoomForAll || frontier.length === 0 ? points : []),
  ]);
  const place = { x: "seconds", y: "score" };
  const colour = (point: Point) => (frontier.includes(point) ? "var(--accent)" : "var(--quiet)");
  const describe = ({ name, score, seconds }: Point) =>
    `${name}: ${percent(score)} at ${decimal(seconds, 2)} s`;
  return chart({
    ...MARGIN,
    width,
    height: HEIGHT,
    ariaLabel: "Score against seconds per item, as in the table above",
    color: { type: "identity" },
    x: {
      ...x,
      ticks: width / 110,
      tickFormat: (seconds: number) => decimal(seconds, 4),
      label: "seconds per item (quicker to the left)",
      labelAnchor: "center",
      labelArrow: false,
      labelOffset: 38,
    },
    y: { ...y, ticks: [0, 0.25, 0.5, 0.75, 1], tickFormat: "%", tickSize: 0, label: null },
    marks: [
      gridY([0, 0.25, 0.5, 0.75, 1], { stroke: "var(--line)", strokeOpacity: 1 }),
      ruleX(points, {
        x: "seconds",
        y1: "low",
        y2: "high",
        stroke: colour,
        strokeOpacity: 0.3,
        strokeWidth: 2,
      }),
      line(frontier, { ...place, stroke: "var(--accent)", strokeWidth: 1.5, strokeDasharray: "4 3" }),
      ...labelMarks([...labelled], points, scale({ x }), scale({ y })),
      dot(points, {
        ...place,
        r: 4.5,
        stroke: colour,
        fill: (point) => (point.isWhole ? colour(point) : "var(--paper)"),
        title: describe,
      }),
    ],
  });
}

export function renderFrontier(rows: Row[]): Markup | undefined {
  const models = rows.filter(isModel);
  const mostItems = Math.max(...models.map(({ measured }) => measured.summary.n));
  const points = models.flatMap((row): Point | [] => {
    const { score, interval, n } = row.measured.summary;
    const seconds = secondsPerItem(row);
    if (score === null || !interval || !seconds) return [];
    return {
      name: oneLine(row.name),
      score,
      low: interval[0],
      high: interval[1],
      seconds,
      isWhole: n >= NEARLY_ALL * mostItems,
    };
  });
  if (points.length < 2 || points.every(({ score }) => score === 0)) return undefined;
  const caveat = caveatOf(models.map(({ measured }) => measured));
  const frontier = caveat ? [] : frontierOf(points.filter(({ isWhole, score }) => isWhole && score > 0));
  const caption = caveat
    ? `No frontier is drawn, since ${caveat}.`
    : `On the frontier, in blue: ${frontier.map(({ name }) => name).join(", ") || "none"}. No other model measured both better and quicker.`;
  return html`<h3>Quality against speed</h3>
    <p class="note frontier">${caption} Upright lines are 95% intervals.
    ${points.some(({ isWhole }) => !isWhole) && "A hollow dot has too few items to count."}</p>
    ${Object.entries(SIZES).map(([size, width]) => html`<div class="${size}">${scatter(points, frontier, width)}</div>`)}`;
}
