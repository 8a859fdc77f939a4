import { COMMON_TOKENS, fill, framesOf, PARSERS, type Parser } from "../test/rig/parsers.ts";
import { describeMachine } from "./measure.ts";

const STEP = 4;
const [FIRST_SIZE, LAST_SIZE] = [4000, 256_000];
/** Linear time grows 4 times with each step, and quadratic time 16 times. */
const MOST_GROWTH = 9;
/** Shorter times are mostly noise, and a longer one needs no larger text to show its growth. */
const [LEAST_MS, MOST_MS] = [2, 1000];

type Shape = { frame: string; start: string; unit: string };
type Timing = { shape: Shape; size: number; ms: number; smallerMs: number };

/** Each token repeated: alone, after each of the parser's own, and in turn with each of those. */
function shapesOf(parser: Parser): Shape[] {
  const { tokens } = parser;
  const repeated = (units: string[], start = "") => units.map((unit) => ({ start, unit }));
  const runs = [
    ...repeated([...tokens, ...COMMON_TOKENS]),
    ...tokens.flatMap((start) => repeated([...tokens, ...COMMON_TOKENS], start)),
    ...tokens.flatMap((first, at) =>
      repeated([...tokens.slice(at + 1), " ", "\n"].map((next) => first + next)),
    ),
  ];
  return framesOf(parser).flatMap((frame) => runs.map((run) => ({ frame, ...run })));
}

async function cpuMs({ parse, error: own }: Parser, { frame, start, unit }: Shape, size: number) {
  // The ending makes a pattern that has come this far fail, and so try its other ways.
  const text = fill(frame, `${start}${unit.repeat(size / unit.length)}x y`);
  const before = process.cpuUsage();
  try {
    await parse(text);
  } catch (error) {
    if (!own || !(error instanceof own)) throw error;
  }
  const { user, system } = process.cpuUsage(before);
  return (user + system) / 1000;
}

async function time(parser: Parser, shapes: Shape[], size: number, tries: number): Promise<Timing[]> {
  const timings = shapes.map((shape) => ({ shape, size, ms: Infinity, smallerMs: Infinity }));
  for (let round = 0; round < tries; round++) {
    for (const each of timings) {
      each.smallerMs = Math.min(each.smallerMs, await cpuMs(parser, each.shape, size / STEP));
      each.ms = Math.min(each.ms, await cpuMs(parser, each.shape, size));
    }
  }
  return timings;
}

const excessOf = ({ ms, smallerMs }: Timing) => ms - STEP * smallerMs;
const growthOf = ({ ms, smallerMs }: Timing) => Math.max(ms, LEAST_MS) / Math.max(smallerMs, LEAST_MS / STEP);
const isTooSteep = (timing: Timing) => growthOf(timing) > MOST_GROWTH;

/** Only the shapes that took most beyond linear time go on to the next size, which keeps the search short. */
async function worstOf(parser: Parser): Promise<Timing | undefined> {
  let shapes = shapesOf(parser);
  for (let size = FIRST_SIZE; ; size *= STEP) {
    const isLast = size >= LAST_SIZE;
    const timings = (await time(parser, shapes, size, isLast ? 3 : 1)).sort(
      (a, b) => excessOf(b) - excessOf(a),
    );
    const [worst] = timings.toSorted((a, b) => growthOf(b) - growthOf(a));
    // A short time that looks too steep may be one garbage collection, which a larger text settles.
    if (timings.some(({ ms }) => ms > MOST_MS) || (isLast && !(worst && isTooSteep(worst)))) return worst;
    shapes = timings.slice(0, Math.max(2, timings.length / 8)).map(({ shape }) => shape);
  }
}

const words = process.argv.slice(2);
console.log(`Growth in CPU time when the text grows ${STEP} times, on ${describeMachine()}`);
for (const parser of PARSERS) {
  if (words.length > 0 && !words.some((word) => parser.name.includes(word))) continue;
  const worst = await worstOf(parser);
  if (!worst) continue;
  const { shape, size, ms } = worst;
  if (isTooSteep(worst)) process.exitCode = 1;
  const growth = ms < LEAST_MS ? "-" : `${growthOf(worst).toFixed(1)}×`;
  const figures = `${growth.padStart(6)} to ${ms.toFixed(0).padStart(4)} ms for ${size / 1000} kB`;
  const input = JSON.stringify(fill(shape.frame, `${shape.start}${shape.unit}…`));
  console.log(`${parser.name.padEnd(26)}${figures}${isTooSteep(worst) ? "  TOO STEEP" : ""}  ${input}`);
}
