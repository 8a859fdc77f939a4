import { expect, test } from "vitest";
import { parseOverrides } from "./overrides.ts";

test.each([
  [{ image: "node:24\nRUN true" }, "which is no image's name"],
  [{ setup: "pip install -i https://me:secret@pip.test a" }, "--setup has a login in a URL"],
  [{ test: " " }, "--test is empty"],
])("the overrides %j are refused", (overrides, message) => {
  expect(() => parseOverrides(overrides)).toThrow(message);
});
