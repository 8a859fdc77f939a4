// How long the HTML report takes to write and to open. Arguments: the number of models, and of items.
import { statSync } from "node:fs";
import { cpus } from "node:os";
import { join } from "node:path";
import glob from "fast-glob";
import { print } from "../src/cli/output.ts";
import { table } from "../src/report/format.ts";
import { median, sum } from "../src/stats/estimate.ts";
import { bench, scratchFolder } from "../test/rig/bench.ts";
import { launchChromium, openOffline } from "../test/rig/chromium.ts";
import { storeAgenticRuns } from "./report-runs.ts";

const OPENINGS = 5;
const [models = 20, items = 200] = process.argv.slice(2).map(Number);

async function timed<T>(work: () => Promise<T>): Promise<[number, T]> {
  const started = performance.now();
  const result = await work();
  return [(performance.now() - started) / 1000, result];
}

const cwd = scratchFolder();
const file = join(cwd, "report.html");
await storeAgenticRuns(join(cwd, "results"), models, items);
const [writing, { exitCode, stderr }] = await timed(() => bench(["report", "--html", file], { cwd }));
if (exitCode !== 0) throw new Error(stderr);

const browser = await launchChromium();
const [openings, processorTimes, clicks]: [number[], number[], number[]] = [[], [], []];
for (let count = 0; count < OPENINGS; count++) {
  // From a new tab to the first frame after the whole file has loaded and its script has run.
  const [opening, { page, troubles }] = await timed(async () => {
    const opened = await openOffline(browser, file);
    await opened.page.evaluate("new Promise((done) => requestAnimationFrame(() => setTimeout(done)))");
    return opened;
  });
  // Unlike the clock, the tab's own processor time means something on a busy machine.
  const session = await page.context().newCDPSession(page);
  await session.send("Performance.enable");
  const { metrics } = await session.send("Performance.getMetrics");
  processorTimes.push(metrics.find(({ name }) => name === "ProcessTime")?.value ?? Number.NaN);
  const cell = page.locator(".grid button").last();
  await cell.focus();
  const [click] = await timed(() =>
    page.keyboard.press("Enter").then(() => page.waitForSelector("dialog article")),
  );
  if (troubles.length > 0) throw new Error(troubles.join("\n"));
  openings.push(opening);
  clicks.push(click);
  await page.close();
}
print(
  `${models} models by ${items} items on ${cpus()[0]?.model}, ${cpus().length} threads, Chromium ${browser.version()}`,
);
await browser.close();

const megabytes = (paths: string[]) =>
  `${Math.round(sum(paths.map((path) => statSync(path).size)) / 1e6)} MB`;
const spread = (seconds: number[]) => `${median(seconds)?.toFixed(2)} s (${Math.max(...seconds).toFixed(2)})`;
print(
  table(
    ["runs", "page", "to write", "to open: median (worst)", "tab's CPU time", "to show a transcript"],
    [
      [
        megabytes(glob.sync("results/*/*", { cwd, absolute: true })),
        megabytes([file]),
        `${writing.toFixed(1)} s`,
        spread(openings),
        spread(processorTimes),
        spread(clicks),
      ],
    ],
  ),
);
