import { EXIT } from "../exit-codes.ts";
import { readFlags, readList } from "../flags.ts";
import { type AddCommand, createOptions, createValueOption } from "../options.ts";
import { print } from "../output.ts";

export const addSetup: AddCommand = (cli, handle) =>
  cli.command(
    "setup [toolchains..]",
    "Build images or caches now, not at first use",
    (setup) =>
      setup
        .options({
          ...createOptions("sandbox", "registry"),
          push: createValueOption("Build with Docker, and push to this registry for Kubernetes"),
        })
        .example("$0 setup go", "")
        .example("$0 setup --push registry.example.com/team", ""),
    handle(async ({ argv, options }) => {
      const { setUpToolchains } = await import("../../run/setup.ts");
      const flags = { toolchainNames: readList(argv, "toolchains"), ...readFlags(argv, "push") };
      return (await setUpToolchains({ ...options, ...flags, onResult: print }))
        ? EXIT.finished
        : EXIT.incomplete;
    }),
  );
