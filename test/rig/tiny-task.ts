import { call, type Step } from "../../src/model/scripted.ts";
import type { ChatBody } from "./scripted-server.ts";

export const BUGGY = "package calc\n\nfunc Add(a, b int) int { return a - b }\n";
export const FIXED = "package calc\n\nfunc Add(a, b int) int { return a + b }\n";

export const testOf = (name: string, condition: string) =>
  `package calc\n\nimport "testing"\n\nfunc ${name}(t *testing.T) {\n\tif !(${condition}) {\n\t\tt.Fatal("wrong sum")\n\t}\n}\n`;

export const write = (path: string, content: string): Step => call("write_file", { path, content });

/** A script that makes `extraCalls` and writes the fix, and calls finish once it has the result. */
export function solveTask({ messages }: ChatBody, extraCalls: Step = []): Step {
  const isWritten = messages.at(-1)?.content.endsWith(" to calc.go.");
  return isWritten ? call("finish") : ([...extraCalls, ...write("calc.go", FIXED)] as Step);
}

/** The files of a Go task that is quick to grade, under `id`. A change of undefined leaves that file out. */
export function tinyTask(
  id: string,
  changes: Record<string, string | undefined> = {},
): Record<string, string> {
  const files = {
    "task.yaml": "toolchain: go\n",
    "prompt.md": `${id}: Add(2, 2) gives 0.\n`,
    "starter/go.mod": "module calc\n\ngo 1.22\n",
    "starter/calc.go": BUGGY,
    "starter/calc_test.go": testOf("TestZero", "Add(1, 0) == 1"),
    "reference/calc.go": FIXED,
    "hidden/sum_test.go": testOf("TestSum", "Add(2, 2) == 4 && Add(5, 8) == 13"),
    ...changes,
  };
  return Object.fromEntries(
    Object.entries(files).flatMap(([path, text]) => (text === undefined ? [] : [[`${id}/${path}`, text]])),
  );
}
