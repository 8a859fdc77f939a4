import { UsageError } from "../../base/errors.ts";
import { oneLine } from "../../base/text.ts";
import { URL_LOGIN } from "../../base/url-login.ts";
import { redactText } from "../secrets/filter.ts";
import type { Overrides } from "./language.ts";

const IMAGE_NAME = /^[a-z0-9][\w.:/@-]*$/i;

export function parseOverrides(given: Overrides): Overrides {
  const [image, setup, test] = (["image", "setup", "test"] as const).map((name) => {
    const value = given[name]?.trim();
    if (value === "") throw new UsageError(`--${name} is empty. Give it a value, or leave it out.`);
    if (value?.matchAll(URL_LOGIN).some(([, , password]) => password)) {
      throw new UsageError(
        `--${name} has a login in a URL, which would be saved with the tasks. ` +
          "Put it in your package manager's own configuration.",
      );
    }
    if (value && redactText(value) !== value) {
      throw new UsageError(
        `--${name} has a credential, which would be saved with the tasks. ` +
          "Put it in your package manager's own configuration.",
      );
    }
    return value;
  });
  if (image && !IMAGE_NAME.test(image))
    throw new UsageError(
      `--image is "${oneLine(image)}", which is no image's name. Give one such as node:24.`,
    );
  return { image, setup, test };
}
