import { EXIT } from "../exit-codes.ts";
import { type AddCommand, createOptions, JSON_OPTION } from "../options.ts";

export const addList: AddCommand = (cli, handle) =>
  cli.command(
    "list",
    "The instruments, their items, and what can run here",
    (list) =>
      list
        .options({ ...createOptions("sandbox", "registry"), ...JSON_OPTION })
        .example("$0 list --json", "With every item's id"),
    handle(async ({ options, printResult }) => {
      const { getInventory, renderInventory } = await import("../../../instruments/inventory.ts");
      const inventory = await getInventory(options);
      printResult(inventory, () => renderInventory(inventory));
      return EXIT.finished;
    }),
  );
