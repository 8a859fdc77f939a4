import { expect, test } from "vitest";
import { adviceForJudge } from "./judge-server.ts";

test("advice about the judge's server names the judge's flags, and leaves the server's own", () => {
  expect(
    adviceForJudge("Pass --max-tokens 512 or --context 2048, set API_KEY, or use `--context-length 8`."),
  ).toBe(
    "Pass --judge-max-tokens 512 or --judge-context 2048, set JUDGE_API_KEY, or use `--context-length 8`.",
  );
});
