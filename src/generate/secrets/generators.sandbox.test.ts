import { expect, test } from "vitest";
import { BACKENDS, bench, scratchFolder } from "../../../test/rig/bench.ts";
import { gitHistory } from "../../../test/rig/git-history.ts";
import { BUGGY, FIXED, testOf } from "../../../test/rig/tiny-task.ts";
import { readTree } from "../../base/tree.ts";

const RANDOM = "q7Zr4Lw9Xc2Vb8Nm5Kj3Hg6Fd1Sa0PoIuYtR";
const TOKEN = `ghp_${RANDOM}`;
const PASSWORD = "hunter2xyzzy";

function createRepository(): string {
  const { folder: directory, commit } = gitHistory();
  commit("Start", {
    "go.mod": "module calc\n\ngo 1.22\n",
    "calc.go": BUGGY,
    "token.go": `package calc\n\nconst Token = "${TOKEN}"\n`,
    "env_test.go": `package calc\n\nimport ("os"; "testing")
      func TestEnv(t *testing.T) { if _, err := os.Stat(".env"); err != nil { t.Fatal(err) } }\n`,
    ".env": `DB_PASSWORD=${PASSWORD}\n`,
    ".env.example": "DB_PASSWORD=\n",
    ".npmrc": "//npm.test/:_password=swordfish\n",
  });
  commit(`Fix Add for ${TOKEN}\n\nLog in with ${PASSWORD} to see it.`, {
    "calc.go": FIXED,
    "sum_test.go": testOf("TestSum", `Add(2, 2) == 4 && Token == "${TOKEN}"`),
    ".npmrc": undefined,
  });
  return directory;
}

test.each([
  ["from-git", [".env", ".npmrc"]],
  ["mutate", [".env"]],
])("tasks %s yields a valid task with no credential, and names %j", async (generator, omitted) => {
  const outputDirectory = scratchFolder();
  const flags = ["--out", outputDirectory, "--limit", "1", "--sandbox", BACKENDS[0] as string];
  const { stdout, stderr, exitCode } = await bench(["tasks", generator, createRepository(), ...flags]);
  expect(exitCode, stdout + stderr).toBe(0);
  expect(stdout.match(/(?<=Omitted a credential file: ).*/g)).toEqual(omitted);
  expect(stdout.match(/(?<=Redacted a credential in: ).*/g)).toEqual(["sum_test.go", "token.go"]);

  const stored = [...readTree(outputDirectory)].map(([path, { bytes }]) => `${path}\n${bytes}`).join("\n");
  expect(stored + stdout + stderr).not.toMatch(
    new RegExp(`${RANDOM.slice(0, 12)}|${PASSWORD}|swordfish`, "i"),
  );
  expect(stored).toContain("/.env.example\n");
  expect(stored).toContain("optional_tests:\n  - calc.TestEnv\n");
  expect((await bench(["tasks", generator, createRepository(), ...flags])).exitCode).toBe(0);
});
