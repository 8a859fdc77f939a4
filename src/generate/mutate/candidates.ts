import { fingerprint } from "../../base/hash.ts";
import { memoize } from "../../base/memoize.ts";
import { plural } from "../../base/text.ts";
import { digestOf, type Entry, overlay, type Tree } from "../../base/tree.ts";
import type { Context } from "../../run/instrument.ts";
import { type Candidate, type Dropped, slug, taskFiles } from "../candidate.ts";
import type { OutFolder } from "../out-folder.ts";
import { copyFinder } from "./copies.ts";
import { applyEdit, findMutations, type Mutation } from "./mutations.ts";
import { promptFor } from "./prompt.ts";
import { type Caught, openScreen, type Screen } from "./screen.ts";
import { spread } from "./spread.ts";
import type { Subject } from "./subject.ts";

/** What a compiler would have refused, in a language that has none. */
function isMalformed({ kind }: Mutation, { logs: [log] }: Caught): boolean {
  const mismatch =
    ["swapped-argument", "lookalike", "wrong-operator"].includes(kind) &&
    /\b((Type|Attribute)Error|NaN)\b/.test(log);
  return mismatch || /\b(Name|Reference|UnboundLocal|Syntax)Error\b/.test(log);
}

/** Rust's unit tests stand in the source, where a model could change them to pass. */
function isEditable(test: string, sources: Tree): boolean {
  const name = /\.rs::(?:.*::)?(\w+)$/.exec(test)?.[1];
  const declaration = new RegExp(String.raw`test\b.*\]\s*(?:#\[.*\]\s*)*(?:\w+ )*fn ${name}\(`);
  return !!name && [...sources.values()].some(({ bytes }) => declaration.test(bytes.toString()));
}

/** A gate gets at least five times what the project's own build and tests took. */
function limitKeys(limits: Subject["limits"], seconds: number) {
  return {
    memory_mb: limits?.memoryMb,
    disk_mb: limits?.diskMb,
    gate_seconds: 300 * Math.ceil(seconds / 60),
  };
}

export function* mutantCandidates(subject: Subject, out: OutFolder, context: Context): Generator<Candidate> {
  const { name, files, sources, limits } = subject;
  const mutations = findMutations(sources);
  const inFiles = new Set(mutations.map(({ path }) => path)).size;
  context.log(`Found ${plural(mutations.length, "place")} for a bug in ${plural(inFiles, "file")}.`);

  const screen = memoize<void, Screen>(() => {
    context.log("Running the project's tests.");
    return openScreen(subject, context);
  });
  const copyOf = copyFinder(files, mutations);
  const originalOf = ({ path }: Mutation) => files.get(path) as Entry;
  function idOf(mutation: Mutation) {
    const { path, start, end, text } = mutation;
    const hash = fingerprint([path, digestOf(originalOf(mutation)), start, end, text]);
    return `${slug(name) || "mutant"}-${hash.slice(0, 8)}`;
  }

  async function make(mutation: Mutation): Promise<Tree | Dropped> {
    const copy = copyOf(mutation);
    if (copy) return { dropped: "another file shows the right code", detail: copy };
    const original = originalOf(mutation);
    const bytes = Buffer.from(applyEdit(original.bytes.toString(), mutation));
    const starter = new Map([[mutation.path, { ...original, bytes }]]);
    const { run, seconds, optionalTests } = await screen();
    const caught = await run(starter);
    if ("dropped" in caught) return caught;
    if (isMalformed(mutation, caught)) return { dropped: "a name or a type is plainly wrong" };
    if (caught.failed.every((test) => isEditable(test, sources)))
      return { dropped: "only tests that a model could edit catch it" };
    return taskFiles({
      manifest: {
        ...subject.routes(),
        tags: [mutation.kind],
        optional_tests: optionalTests.length > 0 ? optionalTests : undefined,
        limits: limits || seconds > 30 ? limitKeys(limits, seconds) : undefined,
      },
      prompt: promptFor(caught, overlay(sources, starter)),
      starter,
      reference: new Map([[mutation.path, original]]),
    });
  }

  for (const mutation of spread(mutations, context.settings.seed, (each) => out.has(idOf(each))))
    yield { id: idOf(mutation), make: () => make(mutation) };
}
