import { expect, test } from "bun:test";
import { resolveSettings } from "../src/settings";

const DEFAULTS = { retries: 3, timeoutMs: 30_000, followRedirects: true, userAgent: "fetcher/1.0" };

test("zero, false and the empty string are settings", () => {
  const nothing = { retries: 0, timeoutMs: 0, followRedirects: false, userAgent: "" };
  expect(resolveSettings(nothing)).toEqual(nothing);
});

test("null and undefined set nothing", () => {
  const settings = resolveSettings({ retries: 5 }, { retries: null, timeoutMs: undefined });
  expect(settings).toEqual({ ...DEFAULTS, retries: 5 });
});

test("the last layer wins", () => {
  const settings = resolveSettings({ retries: 9, followRedirects: false }, { retries: 1, followRedirects: true });
  expect(settings).toEqual({ ...DEFAULTS, retries: 1 });
});

test("one call does not affect the next", () => {
  resolveSettings({ retries: 7 }).timeoutMs = 1;
  expect(resolveSettings()).toEqual(DEFAULTS);
});
