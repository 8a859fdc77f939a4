import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { bench, scratchFolder } from "../../test/rig/bench.ts";
import { packageRoot } from "../base/paths.ts";
import { FORMAT_VERSION } from "./records.ts";

const folderOf = (version) => join(packageRoot, "src/run/fixtures", `format-${version}`);
const versions = Array.from({ length: FORMAT_VERSION }, (_, index) => index + 1);

// Each fixture is a real run of agentic-fix, as the release that wrote that format stored it.
test.each(versions)("a run of format %i opens whole", async (version) => {
  const { run: _, ...stored } = JSON.parse(readFileSync(join(folderOf(version), "summary.json"), "utf8"));
  expect(JSON.parse((await bench(["report", folderOf(version), "--json"])).stdout)).toMatchObject(stored);
  const shown = await bench(["show", folderOf(version), "ledger-rounding"]);
  expect(shown.stdout).toMatch(
    /── user.*── model, turn 1.*── Patch.*--- FAIL: TestCreditNoteMirrorsItsInvoice/s,
  );
});

test("a run from a later release is refused by name", async () => {
  const folder = scratchFolder({ "run.json": JSON.stringify({ format: FORMAT_VERSION + 1 }) });
  expect(await bench(["report", folder])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining("Update bench"),
  });
});
