import { openBackend } from "../../../sandboxes/backends.ts";
import { plural } from "../../base/text.ts";
import { EXIT } from "../exit-codes.ts";
import { type AddCommand, createOptions } from "../options.ts";
import { print } from "../output.ts";

export const addClean: AddCommand = (cli, handle) =>
  cli.command(
    "clean",
    "Remove the sandboxes that killed runs left behind",
    (clean) =>
      clean
        .options(createOptions("sandbox"))
        .example("$0 clean --sandbox kubernetes", "A cluster is cleaned only when it is named"),
    handle(async ({ options: { sandbox } }) => {
      // The current kubectl context may be any cluster, so it is cleaned only on request.
      for (const name of sandbox ? [sandbox] : (["docker", "bubblewrap"] as const)) {
        const backend = await openBackend(name, { mayInstall: false }).catch((error) => {
          if (name === "kubernetes") throw error;
        });
        print(
          `${name}: ${backend ? `removed ${plural(await backend.removeLeftovers(), "leftover")}` : "not available here"}`,
        );
      }
      return EXIT.finished;
    }),
  );
