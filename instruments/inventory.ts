import { openBackend } from "../sandboxes/backends.ts";
import { messageOf } from "../src/base/errors.ts";
import { oneLine, plural } from "../src/base/text.ts";
import { paint, table } from "../src/report/format.ts";
import { resolveInstrumentOptions } from "../src/run/resolve-options.ts";
import { isBroken } from "../src/run/select.ts";
import type { Settings } from "../src/run/settings.ts";
import { listBundledToolchains } from "../toolchains/bundled.ts";
import { loadToolchain } from "../toolchains/toolchain.ts";
import { INSTRUMENT_NAMES, loadInstrument } from "./registry.ts";

const MAX_LISTED_ITEMS = 40;

/** Only looks: it installs and builds nothing. */
async function describeSandbox({ sandbox, registry }: Partial<Settings>) {
  try {
    const backend = await openBackend(sandbox, { registry, mayInstall: false });
    const toolchains = listBundledToolchains().map(
      async (each) => [each, await backend.describe(await loadToolchain(each))] as const,
    );
    return {
      sandbox: `${backend.name} ${backend.version}`,
      toolchains: Object.fromEntries(await Promise.all(toolchains)),
    };
  } catch (error) {
    return { sandbox: `none yet. ${messageOf(error)}`, toolchains: {} };
  }
}

/** What `list --json` prints: the instruments, their items, and the state of the sandbox. */
export async function getInventory(settings: Partial<Settings>) {
  const instruments = await Promise.all(
    INSTRUMENT_NAMES.map(async (name) => {
      const instrument = await loadInstrument(name);
      const items = await instrument.items(undefined, resolveInstrumentOptions(instrument, {}));
      const listed = items.map((item) =>
        isBroken(item) ? { ...item, groups: {} } : { id: item.id, groups: item.groups },
      );
      return { name, purpose: instrument.purpose, items: listed };
    }),
  );
  return { instruments, ...(await describeSandbox(settings)) };
}

export function renderInventory({
  instruments,
  sandbox,
  toolchains,
}: Awaited<ReturnType<typeof getInventory>>): string {
  const sections = instruments.map(({ name, purpose, items }) => {
    const axes = [...new Set(items.flatMap(({ groups }) => Object.keys(groups)))];
    const rows = items.map(({ id, groups }) =>
      [id, ...axes.map((axis) => (groups as Record<string, string>)[axis] ?? "")].map(oneLine),
    );
    const body =
      items.length > MAX_LISTED_ITEMS ? "list --json has their ids." : table(["item", ...axes], rows);
    return `${paint("bold", name)}: ${purpose} (${plural(items.length, "item")})\n${body.replace(/^/gm, "  ")}\n`;
  });
  return [
    ...sections,
    `${paint("bold", "Sandbox")}: ${oneLine(sandbox)}`,
    ...Object.entries(toolchains).map(([name, state]) => `  ${name}: ${oneLine(state)}`),
  ].join("\n");
}
