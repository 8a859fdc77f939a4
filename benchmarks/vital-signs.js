// Loaded into bench with --import. On SIGUSR2 it prints what the process has used since the last one.
import { monitorEventLoopDelay } from "node:perf_hooks";

const RESOLUTION_MS = 10;
const delays = monitorEventLoopDelay({ resolution: RESOLUTION_MS });
delays.enable();
let before = { cpu: process.cpuUsage(), at: performance.now() };

process.on("SIGUSR2", () => {
  const { user, system } = process.cpuUsage(before.cpu);
  const late = (nanoseconds) => Math.max(0, nanoseconds / 1e6 - RESOLUTION_MS);
  const signs = {
    seconds: (performance.now() - before.at) / 1000,
    cpuMs: (user + system) / 1000,
    peakMiB: process.resourceUsage().maxRSS / 1024,
    delayMs: [delays.percentile(50), delays.percentile(99), delays.max].map(late),
  };
  process.stderr.write(`\nvital signs ${JSON.stringify(signs)}\n`);
  delays.reset();
  before = { cpu: process.cpuUsage(), at: performance.now() };
});
