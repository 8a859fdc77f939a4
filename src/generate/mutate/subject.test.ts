import { truncateSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { scratchFolder } from "../../../test/rig/bench.ts";
import { openOutFolder } from "../out-folder.ts";
import { openSubject } from "./subject.ts";

test("a project that no task could hold is refused before any bug is tried", async () => {
  const folder = scratchFolder({ "go.mod": "module a\n", "a.go": "", "a_test.go": "", "data.bin": "" });
  truncateSync(join(folder, "data.bin"), 257 * 2 ** 20);
  const out = openOutFolder(scratchFolder());
  onTestFinished(out.close);
  await expect(openSubject({ folder, overrides: {} }, out, () => {})).rejects.toThrow(
    "is over a task's limit of 50000 files or 256 MB. Have Git ignore",
  );
});
