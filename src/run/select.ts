import { listBundledToolchains } from "../../toolchains/bundled.ts";
import { UsageError } from "../base/errors.ts";
import { sha256 } from "../base/hash.ts";
import { didYouMean } from "../base/suggest.ts";
import { listSome } from "../base/text.ts";
import type { BrokenItem, Item } from "./instrument.ts";
import type { Settings } from "./settings.ts";

export function isBroken(item: Item | BrokenItem): item is BrokenItem {
  return "problem" in item;
}

/** It depends on the seed and the ids alone, so every model gets the same order, and the same sample. */
export function inSeededOrder<I extends { id: string }>(items: I[], seed: number): I[] {
  return items
    .map((item) => ({ item, rank: sha256(`${seed}:${item.id}`) }))
    .sort((a, b) => (a.rank < b.rank ? -1 : 1))
    .map(({ item }) => item);
}

export function selectItems<I extends Item | BrokenItem>(
  all: I[],
  { ids, toolchain, limit, seed }: Pick<Settings, "ids" | "toolchain" | "limit" | "seed">,
): I[] {
  const known = new Set(all.map(({ id }) => id));
  const unknown = ids.filter((id) => !known.has(id));
  if (unknown.length > 0) {
    throw new UsageError(
      `There is no item ${listSome(unknown)}.${didYouMean(unknown[0] ?? "", [...known])} The items are: ${listSome([...known], 40)}.`,
    );
  }
  const wanted = new Set(ids);
  const named = all.filter(({ id }) => ids.length === 0 || wanted.has(id));
  const toolchainOf = (item: I) => (isBroken(item) ? undefined : item.groups.toolchain?.toLowerCase());
  const present = new Set(named.flatMap((item) => toolchainOf(item) ?? []));
  const chosen = named.filter(
    (item) => !toolchain || isBroken(item) || toolchain.includes(toolchainOf(item) ?? ""),
  );
  // A bundled name may be meant for another instrument of a sweep. Any other that is not here is a slip.
  const slip = toolchain?.find((name) => !present.has(name) && !listBundledToolchains().includes(name));
  if (chosen.length === 0 || (slip && !named.some(isBroken))) {
    throw new UsageError(
      `No item uses --toolchain ${slip ?? toolchain}.${slip ? didYouMean(slip, [...present]) : ""} These items use: ${[...present].join(", ") || "none"}.`,
    );
  }
  if (limit === undefined) return chosen;
  const sample = new Set(inSeededOrder(chosen, seed).slice(0, limit));
  return chosen.filter((item) => sample.has(item));
}

export function refuseBroken<I extends Item>(items: (I | BrokenItem)[]): I[] {
  const problems = items.filter(isBroken).map(({ problem }) => problem);
  if (problems.length > 0) throw new UsageError(problems.slice(0, 20).join("\n"));
  return items as I[];
}
