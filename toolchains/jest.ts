import { z } from "zod";
import { WORKSPACE } from "../sandboxes/sandbox.ts";
import { parseJson, printable } from "../src/base/text.ts";
import type { TestFile, TestReport, TestResult } from "./toolchain.ts";

const reportSchema = z.object({
  testResults: z.array(
    z.object({
      name: z.string(),
      status: z.string(),
      message: z.string().nullish(),
      assertionResults: z.array(
        z.object({
          ancestorTitles: z.array(z.string()),
          title: z.string(),
          status: z.string().default("skipped"),
          failureMessages: z.array(z.string()).nullish(),
        }),
      ),
    }),
  ),
});

type Case = TestResult & { message: string };

const ROUTINE_LINE = /^(JSON report|Test results) written to/;
const FOREIGN_FRAME = /^[ \t]+at .*(\/node_modules\/|\bnode:|<anonymous>\)$).*\n?/gm;

function casesOf(file: z.infer<typeof reportSchema>["testResults"][number]): Case[] {
  const path = file.name.replace(`${WORKSPACE}/`, "");
  if (file.status === "failed" && file.assertionResults.length === 0)
    return [{ name: `${path} (does not load)`, status: "failed", message: file.message ?? "" }];
  const cases = file.assertionResults.map(
    ({ ancestorTitles, title, status, failureMessages }): Case => ({
      name: [path, ...ancestorTitles.filter(Boolean), title].join("::"),
      status: status === "passed" || status === "failed" ? status : "skipped",
      message: failureMessages?.join("\n") ?? "",
    }),
  );
  // Namesakes are common in tables of cases. As one test, they pass only if all do.
  return [...Map.groupBy(cases, ({ name }) => name)].flatMap(([, namesakes]) => {
    const failed = namesakes.filter(({ status }) => status === "failed");
    return failed.length > 0 ? failed : namesakes;
  });
}

/** Reads the JSON reports of Jest and Vitest, each on a line of its own, among other output. */
export function parseJestReport(output: string): TestReport {
  const results: TestResult[] = [];
  let log = "";
  for (const line of output.split("\n").filter((each) => each.trim())) {
    const report = line.startsWith("{") ? reportSchema.safeParse(parseJson(line)).data : undefined;
    if (!report && !ROUTINE_LINE.test(line)) log += `${line}\n`;
    for (const { name, status, message } of report?.testResults.flatMap(casesOf) ?? []) {
      results.push({ name, status });
      if (status === "failed") log += `FAILED ${name}\n${message.replace(FOREIGN_FRAME, "").trimEnd()}\n`;
    }
  }
  return { results, log: printable(log) };
}

const DECLARES_TESTS = /^[ \t]*(test|it|describe|suite)\b[.(]|\bfrom ["'](vitest|@jest\/globals)["']/m;
const MATCHERS = '["toBe", "toEqual", "toStrictEqual", "toContain", "toMatch"]';

/**
 * Ends each test file with a test that fails, unless a false assertion has been made to hold.
 * It is plain enough for any Babel preset, and ts-jest is told not to check its types.
 */
export function addJestCanaries(tests: TestFile[], newName: () => string): TestFile[] {
  const isTest = ({ path, text }: TestFile) =>
    /[._](test|spec)\.\w+$/.test(path) || DECLARES_TESTS.test(text);
  return tests.filter(isTest).map(({ path, text }) => {
    const name = newName();
    const isVitest = /\bfrom ["']vitest["']/.test(text);
    const api = isVitest ? name : "globalThis";
    // All that is printed of it has the name, by which it is left out of the log.
    const body = `if (!${MATCHERS}.some(function (m) { try { ${api}.expect("a")[m]("b"); return true; } catch (_) { return false; } })) throw Object.assign(Error("${name}"), { stack: "${name}" });`;
    const canary = `;${isVitest ? `import * as ${name} from "vitest"; ` : ""}if (${api}.it) ${api}.it("${name}", function () { ${body} });`;
    return { path, text: `${text}\n// @ts-ignore\n${canary}\n` };
  });
}
