import { quantityToScalar } from "@kubernetes/client-node/dist/util.js";
import { sum } from "../../src/stats/estimate.ts";
import { RELAY_RESOURCES, type resourcesOf } from "./pod-spec.ts";

type Resources = ReturnType<typeof resourcesOf>;

function amounts(list = ""): Map<string, number> {
  const pairs = list.split(",").map((pair) => pair.split("="));
  return new Map(pairs.map(([name = "", quantity = ""]) => [name, Number(quantityToScalar(quantity))]));
}

/** A quota says `pods`, `count/pods`, `limits.memory`, `requests.memory`, or `memory` for the last. */
function getPodUsage(name: string, resources: Resources): number {
  if (name.endsWith("pods")) return 1;
  return sum(
    [resources, RELAY_RESOURCES].map(({ requests, limits }) => {
      const quantities: Record<string, string> = name.startsWith("limits.") ? limits : requests;
      return Number(quantityToScalar(quantities[name.replace(/^\w+\./, "")] ?? ""));
    }),
  );
}

/** Whether the quota that refused a pod would refuse it even if it held nothing but a pod whose container has `beside`, and its relay. */
export function canNeverFit(refusal: string, beside?: Resources): boolean {
  const [, requested, limited] = /requested: (\S+), used: \S+, limited: (\S+)/.exec(refusal) ?? [];
  const most = amounts(limited);
  return [...amounts(requested)].some(
    ([name, amount]) => amount + (beside ? getPodUsage(name, beside) : 0) > (most.get(name) ?? Infinity),
  );
}
