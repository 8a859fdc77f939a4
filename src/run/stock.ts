import type { Prepared } from "./instrument.ts";
import type { Slot } from "./records.ts";

/** Prepares up to `ahead` of the coming slots while the model is busy. They are taken in their order. */
export function createStock(slots: Slot[], ahead: number, prepare: (slot: Slot) => Promise<Prepared>) {
  const prepared = new Map<Slot, Promise<Prepared>>();
  const taken = new Set<Slot>();
  let [awaited, isOpen] = [0, true];

  // Only while no attempt waits. Otherwise the endpoint would wait longer than it must, and under
  // a quota the sandboxes of later items could take all the room that the waiting ones need.
  function refill() {
    if (--awaited > 0 || !isOpen) return;
    for (const slot of slots.slice(taken.size, taken.size + ahead))
      if (!prepared.has(slot)) prepared.set(slot, prepare(slot));
  }

  return {
    /** A slot that is taken again is prepared afresh. */
    take(slot: Slot): Promise<Prepared> {
      const ready = prepared.get(slot) ?? prepare(slot);
      prepared.delete(slot);
      taken.add(slot);
      awaited++;
      ready.then(refill, refill);
      return ready;
    },
    releaseUnused() {
      isOpen = false;
      for (const unused of prepared.values()) unused.then((ready) => ready.release()).catch(() => {});
    },
  };
}
