import { afterEach, expect, test, vi } from "vitest";
import { loadInstrument } from "../../instruments/registry.ts";
import type { Header, Slot } from "../run/records.ts";
import { slotKey } from "../run/records.ts";
import { selectItems } from "../run/select.ts";
import { settingsSchema } from "../run/settings.ts";
import type { StoredRun } from "../run/store.ts";
import { SweepJob } from "./job.ts";
import { type ContenderState, Schedule } from "./schedule.ts";

const items = Array.from({ length: 200 }, (_, index) => ({
  id: `item-${index}`,
  hash: "",
  askedHash: "",
  groups: {},
}));
const suite = {
  name: "router",
  instrument: await loadInstrument("router"),
  items,
  settings: {},
  options: {},
};

afterEach(() => void vi.useRealTimers());

/** A job whose run is kept in memory. */
class Rehearsed extends SweepJob {
  readonly done = new Map<string, unknown>();
  override run = { header: {}, standing: (slot: Slot) => this.done.get(slotKey(slot)) } as StoredRun;
  override setStoppedFor(stoppedFor: Header["stoppedFor"]) {
    this.run.header.stoppedFor = stoppedFor;
  }
}

type Pace = { score?: number; secondsFor(attempt: number): number };

/** Runs a schedule on a clock that only the attempts move. */
async function rehearse(paces: Record<string, Pace>, budgetSeconds?: number, repeats = 1) {
  vi.useFakeTimers({ toFake: ["performance"] });
  const started = performance.now();
  const contenderStates = Object.keys(paces).map((name): ContenderState => {
    const contender = { name, settings: {} };
    const job = new Rehearsed(contender, suite, settingsSchema.parse({ model: name, repeats }));
    return { contender, host: { endpoint: "" }, jobs: [job], loadSeconds: 0 };
  });
  const [said, visits]: [string[], string[]] = [[], []];
  const context = { signal: new AbortController().signal, log: (line: string) => void said.push(line) };
  await new Schedule(contenderStates, { budgetSeconds, keepsAll: false }, context).run(
    async ({ contender }, batches) => {
      visits.push(contender.name);
      const { score = 1, secondsFor } = paces[contender.name] as Pace;
      for (const { job, slots, hasEnough } of batches) {
        const { done } = job as Rehearsed;
        for (const slot of slots) {
          if (hasEnough()) break;
          const seconds = secondsFor(done.size);
          vi.advanceTimersByTime(seconds * 1000);
          done.set(slotKey(slot), {
            hasFault: false,
            cost: { seconds },
            outcome: { status: "scored", score },
          });
        }
      }
    },
  );
  const jobs = contenderStates.map(({ jobs: [job] }) => job as Rehearsed);
  return {
    said,
    visits,
    seconds: (performance.now() - started) / 1000,
    done: jobs.map(({ done }) => [...done.keys()]),
    stops: jobs.map(({ run }) => run.header.stoppedFor),
  };
}

const steady = (seconds: number, score = 1): Pace => ({ score, secondsFor: () => seconds });

test("under a budget a fast and a slow model meet the same items, which are those of --limit", async () => {
  const { done, stops, seconds, said, visits } = await rehearse({ fast: steady(1), slow: steady(30) }, 3600);
  expect(said).toEqual([expect.stringContaining("every contender gets the same first 99 attempts")]);
  expect(done[0]).toEqual(done[1]);
  const sample = selectItems(items, { ids: [], limit: 99, seed: 42 });
  expect(done[0]?.sort()).toEqual(sample.map(({ id }) => `0:${id}`).sort());
  expect([stops, visits.length, seconds]).toEqual([["budget", "budget"], 4, 99 * 31]);
});

test("a budget that holds all the work leaves nothing partial", async () => {
  const { done, stops } = await rehearse({ a: steady(1), b: steady(2) }, 3600);
  expect([done.map(({ length }) => length), stops]).toEqual([
    [200, 200],
    [undefined, undefined],
  ]);
});

test("when the work proves slower than it was timed, the rest share what is left and the budget holds", async () => {
  const slowsDown = { secondsFor: (attempt: number) => (attempt < 5 ? 10 : 20) };
  const { done, seconds, said } = await rehearse({ a: slowsDown, b: steady(10), c: steady(10) }, 3600);
  expect(said[1]).toContain("slower than it was timed");
  expect(done[1]).toEqual(done[2]);
  expect(done[0]?.slice(0, done[1]?.length)).toEqual(done[1]);
  expect(seconds).toBeLessThanOrEqual(3600);
});

test("a slow first contender cannot spend the others' time on being timed", async () => {
  const { done } = await rehearse({ slow: steady(1000), fast: steady(1) }, 3600);
  expect(done.map(({ length }) => length)).toEqual([3, 5]);
});

test("a short heat under a budget drops nobody before 20 items", async () => {
  const { done, stops } = await rehearse({ bad: steady(1, 0), good: steady(1) }, 3600);
  expect([done.map(({ length }) => length), stops]).toEqual([
    [20, 200],
    ["behind", undefined],
  ]);
});

test("repeats come after every item, and a control drops nobody", async () => {
  const { done, visits } = await rehearse(
    { "control:reference": steady(1), bad: steady(1, 0) },
    undefined,
    2,
  );
  expect(done[1]?.map((key) => key[0]).join("")).toBe("0".repeat(200) + "1".repeat(200));
  expect(visits).toEqual(["control:reference", "bad"]);
});
