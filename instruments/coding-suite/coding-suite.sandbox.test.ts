import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { packageRoot } from "../../src/base/paths.ts";
import type { Summary } from "../../src/run/summary.ts";
import { bench } from "../../test/rig/bench.ts";
import { startScriptedServer } from "../../test/rig/scripted-server.ts";

const TASK = join(packageRoot, "tasks/coding-suite/fixes/go-lost-busy-time");
const [buggy, fixed] = ["starter", "reference"].map((part) =>
  readFileSync(join(TASK, part, "busy.go"), "utf8"),
);
const fenced = (code = "") => `\`\`\`go\n${code}\`\`\``;

test("a reply's code is compiled and tested, and nothing else in it counts", async () => {
  const cases = [
    [
      `<think>Hm.</think>You have:\n${fenced(buggy)}\nUse:\n${fenced(fixed)}\n${fenced("Merge(nil)\n")}`,
      "pass",
    ],
    [fenced(buggy), "gate:test"],
    [fenced(fixed?.replace('import "sort"', "")), "gate:build"],
    [`<think>${fenced(fixed)}</think>That should do it.`, "no_code"],
    ["", "empty"],
  ];
  const server = await startScriptedServer(() => cases[server.requests.length - 1]?.[0]);
  onTestFinished(server.close);

  const options = [
    "--from",
    TASK,
    "--endpoint",
    server.endpoint,
    "--repeats",
    String(cases.length),
    "--json",
  ];
  const { items }: Summary = JSON.parse((await bench(["coding-suite", "run", ...options])).stdout);
  expect(items.map(({ cause }) => cause ?? "pass")).toEqual(cases.map(([, outcome]) => outcome));
  const asked = server.requests[0]?.messages.at(-1)?.content;
  expect(asked).toContain(fenced(buggy));
  expect(asked).not.toContain("func Test");
});
