import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { INSTRUMENT_NAMES, loadInstrument } from "../../instruments/registry.ts";
import { BUNDLED_MUTANTS } from "../../src/run/flag-parsers.ts";

/** As of release 0.2.0. A stored attempt cannot be regraded once its item's `askedHash` has changed. */
const RELEASED_HASHES = JSON.parse(
  readFileSync(new URL("../fixtures/asked-hashes.json", import.meta.url), "utf8"),
);

test.each(
  [...INSTRUMENT_NAMES.map((name) => [name, name]), [BUNDLED_MUTANTS, "agentic-fix", BUNDLED_MUTANTS]].map(
    ([suite, instrumentName, from]) => ({ suite, instrumentName, from }),
  ),
)("the bundled items of $suite keep their askedHash", async ({ suite, instrumentName, from }) => {
  const instrument = await loadInstrument(instrumentName);
  const items = await instrument.items(from, instrument.options.parse({}));
  expect(Object.fromEntries(items.map(({ id, askedHash }) => [id, askedHash]))).toMatchObject(
    RELEASED_HASHES[suite],
  );
});
