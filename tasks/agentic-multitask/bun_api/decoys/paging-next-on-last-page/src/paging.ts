import { integer } from "./input.ts";
import type { Store } from "./store.ts";

export function pageOf(store: Store, query: URLSearchParams) {
  const limit = integer("limit", Number(query.get("limit") ?? 20), 1, 100);
  const after = integer("after", Number(query.get("after") ?? 0), 0);
  // The one extra row tells whether more follow.
  const rows = store.list(after, limit + 1);
  return { items: rows.slice(0, limit), next: rows.length >= limit ? rows[limit - 1].id : null };
}
