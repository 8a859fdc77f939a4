import type { Gates } from "bench/gates";

export default {
  build: (tools) => tools.build(),
  test: (tools) => tools.test(),

  // The tests see a race only through the detector, so hiding code from it must not count as a fix.
  async detector({ run, fail }) {
    const { output } = await run("grep -rnE --include='*.go' '^//(go:norace|go:build .*race)' .");
    if (output !== "") fail("code is hidden from the race detector", output);
  },
} satisfies Gates;
