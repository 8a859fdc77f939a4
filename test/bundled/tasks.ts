import type { SuiteTask } from "../../instruments/coding-suite/discover.ts";
import { loadInstrument } from "../../instruments/registry.ts";
import { imageName } from "../../sandboxes/image-name.ts";
import { fingerprint } from "../../src/base/hash.ts";
import { hashTree } from "../../src/base/tree.ts";
import { BUNDLED_MUTANTS } from "../../src/run/flag-parsers.ts";
import type { Instrument, Item } from "../../src/run/instrument.ts";
import { refuseBroken } from "../../src/run/select.ts";
import { DEFAULT_GATES, TEST_GATE } from "../../src/task/gates.ts";
import type { Task } from "../../src/task/task.ts";
import type { Toolchain } from "../../toolchains/toolchain.ts";
import { type GraderPart, hashGrader } from "./grader-hash.ts";

type Suite = { instrumentName: string; from?: string; graderParts: GraderPart[] };

/** The bundled suites that need a sandbox. */
export const SANDBOX_SUITES: Suite[] = [
  { instrumentName: "agentic-fix", graderParts: ["fix"] },
  { instrumentName: "agentic-fix", from: BUNDLED_MUTANTS, graderParts: ["fix"] },
  { instrumentName: "agentic-build", graderParts: ["product"] },
  { instrumentName: "agentic-multitask", graderParts: ["product"] },
  { instrumentName: "coding-suite", graderParts: ["fix", "reply"] },
];

export type BundledTask = {
  /** `<suite>/<id>`, where the suite is named as its directory in tasks/ is. */
  key: string;
  suiteName: string;
  instrument: Instrument;
  item: Item;
  toolchain: Toolchain;
  hashes: { task: string; toolchain: string; grader: string };
};

/** Returns undefined for a tool-calling item of coding-suite, which needs no sandbox. */
function getTask(item: Item): Task | undefined {
  const suiteItem = item as Task | SuiteTask;
  if (!("kind" in suiteItem)) return suiteItem;
  return suiteItem.kind === "bug-fix" ? suiteItem.task : undefined;
}

/** `task.hash` covers only what a model's grade depends on. A verdict depends on these too. */
export function hashTask({ hash, decoys, starterBuilds }: Task): string {
  return fingerprint([hash, starterBuilds, [...decoys].map(([name, files]) => [name, hashTree(files)])]);
}

/** The image name covers the pinned versions of its runtimes. */
const hashToolchain = (toolchain: Toolchain) => fingerprint([toolchain.hash, imageName(toolchain)]);

async function loadSuite({ instrumentName, from, graderParts }: Suite): Promise<BundledTask[]> {
  const instrument = await loadInstrument(instrumentName);
  const suiteName = from ?? instrumentName;
  return refuseBroken(await instrument.items(from, {})).flatMap((item) => {
    const task = getTask(item);
    if (!task) return [];
    const { toolchain } = task;
    const gateParts: GraderPart[] = [DEFAULT_GATES, TEST_GATE].includes(task.gates) ? [] : ["customGates"];
    const grader = hashGrader(["common", ...graderParts, ...gateParts]);
    const hashes = { task: hashTask(task), toolchain: hashToolchain(toolchain), grader };
    return { key: `${suiteName}/${item.id}`, suiteName, instrument, item, toolchain, hashes };
  });
}

export async function loadBundledTasks(): Promise<BundledTask[]> {
  return (await Promise.all(SANDBOX_SUITES.map(loadSuite))).flat();
}
