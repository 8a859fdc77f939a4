import { setTimeout as sleep } from "node:timers/promises";
import { messageOf, RunHalted } from "../base/errors.ts";
import { oneLine } from "../base/text.ts";
import type { Context } from "./instrument.ts";
import type { Slot } from "./records.ts";
import type { ModelProvider } from "./trial.ts";

/** An item that brings a server down must not go on to bring down all the others. */
export const ENDPOINT_TRIES = 3;
const LONGEST_PAUSE_MS = 30_000;

/** `suspect` has just failed an attempt, and is being checked. */
type Station = { subject: ModelProvider; busy: number; state: "up" | "suspect" | "down" };
type Job = { slot: Slot; failedAt: Station[] };

export type Sharing = {
  /** Asked before each attempt. */
  shouldStop(): boolean;
  /**
   * Makes one attempt, and never rejects. If `mayMove` and the endpoint failed,
   * it stores nothing and resolves with what went wrong.
   */
  attempt(slot: Slot, subject: ModelProvider, mayMove: boolean): Promise<string | undefined>;
};

/**
 * Keeps each endpoint busy with `--concurrency` attempts, in the order of `slots`. An attempt whose endpoint fails
 * starts over on another, and that endpoint gets no more until it proves sound. Resolves with a fault if none is left.
 */
export function shareOut(
  slots: Slot[],
  subjects: ModelProvider[],
  { settings, signal, log }: Context,
  { shouldStop, attempt }: Sharing,
): Promise<RunHalted | undefined> {
  const stations = subjects.map((subject): Station => ({ subject, busy: 0, state: "up" }));
  // Last first, so that taking the next costs the same however long the queue is.
  const queue = slots.map((slot): Job => ({ slot, failedAt: [] })).reverse();
  const ended = new AbortController();
  const watching = AbortSignal.any([signal, ended.signal]);
  let [isStopped, lastFault] = [false, ""];

  return new Promise((resolve) => {
    function dispatch() {
      while (startNext());
      if (stations.some(({ busy }) => busy > 0)) return;
      const isStranded = queue.length > 0 && !isStopped && !signal.aborted;
      if (isStranded && stations.some(({ state }) => state === "suspect")) return;
      ended.abort();
      resolve(isStranded ? new RunHalted("endpoint", `No endpoint is left. ${lastFault}`) : undefined);
    }

    function startNext(): boolean {
      const usable = stations.filter(({ state }) => state !== "down");
      const free = usable.filter(({ state, busy }) => state === "up" && busy < settings.concurrency);
      for (const station of free.sort((a, b) => a.busy - b.busy)) {
        // One that fails is soon free again, and would use up the tries that a sound one needs.
        const index = queue.findLastIndex(
          ({ failedAt }) => !failedAt.includes(station) || usable.every((each) => failedAt.includes(each)),
        );
        if (index < 0) continue;
        isStopped ||= shouldStop();
        if (isStopped) return false;
        void work(queue.splice(index, 1)[0] as Job, station);
        return true;
      }
      return false;
    }

    async function work({ slot, failedAt }: Job, station: Station) {
      station.busy++;
      const mayMove = stations.length > 1 && failedAt.length + 1 < ENDPOINT_TRIES;
      const fault = await attempt(slot, station.subject, mayMove);
      station.busy--;
      if (fault !== undefined) {
        log(oneLine(`${slot.id}: starting over. ${fault}`));
        queue.push({ slot, failedAt: [...failedAt, station] });
        if (station.state === "up") void watch(station);
      }
      dispatch();
    }

    async function watch(station: Station) {
      const name = station.subject.connection?.endpoint.baseUrl;
      let told: string | undefined;
      station.state = "suspect";
      for (let pause = 1000; ; pause = Math.min(2 * pause, LONGEST_PAUSE_MS)) {
        try {
          station.subject = (await station.subject.reopen?.(watching)) ?? station.subject;
          station.state = "up";
        } catch (error) {
          station.state = "down";
          lastFault = oneLine(messageOf(error));
        }
        if (watching.aborted) return dispatch();
        if (station.state === "up") {
          if (told) log(`${name} is back, with the same model.`);
          return dispatch();
        }
        if (told !== lastFault) log(`Going on without ${name}. ${lastFault}`);
        told = lastFault;
        dispatch();
        if (await sleep(pause, false, { signal: watching }).catch(() => true)) return;
      }
    }

    dispatch();
  });
}
