import { expect, test } from "vitest";
import { router } from "../../instruments/router/index.ts";
import { settingsSchema } from "./settings.ts";
import { validateItem } from "./validate.ts";

test("a reference that passes only the first time makes its item flaky", async () => {
  const [item] = await router.items(undefined, {});
  const scores = [1, 0];
  const flaky = { ...item, mark: (reply: string) => ({ score: reply ? scores.shift() : 0 }) };
  const instrument = { ...router, controls: () => [{ ...router.controls(item)[0], times: 3 }] };
  const context = { settings: settingsSchema.parse({}), signal: new AbortController().signal };
  expect(await validateItem(instrument, flaky, context)).toMatchObject({
    valid: false,
    problems: [expect.stringContaining("It held once first, so the task is flaky")],
  });
});
