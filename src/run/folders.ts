import { existsSync, mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { z } from "zod";
import { codeOf, messageOf, UsageError } from "../base/errors.ts";
import { displayPath } from "../base/paths.ts";
import { didYouMean } from "../base/suggest.ts";
import { parseJson } from "../base/text.ts";
import { parseInput, readUserText } from "../base/user-files.ts";
import { writeJsonAtomically } from "../base/write-atomically.ts";
import { addImplicitAgent } from "./agent-info.ts";
import { FORMAT_VERSION, type Header, headerSchema } from "./records.ts";
import { redactHeader } from "./redact.ts";

/** As stored: a run of an earlier release may hold a key. */
export function readUnredactedHeader(folder: string): Header {
  const file = join(folder, "run.json");
  const data = parseJson(readUserText(file));
  const format = z.object({ format: z.number() }).safeParse(data).data?.format;
  if (format === undefined)
    throw new UsageError(`${displayPath(file)} is damaged, or not from bench. Restore it.`);
  if (format > FORMAT_VERSION) {
    throw new UsageError(
      `${displayPath(file)} has format ${format}, from a later release. Update bench to open it.`,
    );
  }
  return addImplicitAgent(parseInput(headerSchema, data, displayPath(file)));
}

export function readHeader(directory: string): Header {
  return redactHeader(readUnredactedHeader(directory));
}

/** A new folder, never one that exists. */
export function createRunFolder(out: string, unredactedHeader: Header): string {
  const header = redactHeader(unredactedHeader);
  const model = header.deployment.model
    .split(/[\\/]/)
    .at(-1)
    ?.replace(/[^\w.-]+/g, "-")
    .slice(0, 60)
    .replace(/\.+$/, "");
  const name = `${header.startedAt.slice(0, 19).replaceAll(":", "-")}-${header.instrument}-${model}`;
  for (let serial = 1; ; serial++) {
    const folder = resolve(out, serial === 1 ? name : `${name}-${serial}`);
    let isOurs = false;
    try {
      mkdirSync(out, { recursive: true });
      mkdirSync(folder);
      isOurs = true;
      for (const journal of ["attempts.jsonl", "grades.jsonl"]) writeFileSync(join(folder, journal), "");
      writeJsonAtomically(join(folder, "run.json"), header);
      return folder;
    } catch (error) {
      if (isOurs) rmSync(folder, { recursive: true });
      else if (codeOf(error) === "EEXIST" && existsSync(folder)) continue;
      throw new UsageError(
        `Cannot store a run in ${displayPath(out)} (${messageOf(error)}). Choose another --out.`,
      );
    }
  }
}

const isRun = (folder: string) => existsSync(join(folder, "run.json"));

/** What lies in `out`, which need not exist yet. */
export function namesIn(out: string): string[] {
  try {
    return readdirSync(out);
  } catch (error) {
    if (codeOf(error) === "ENOENT") return [];
    throw new UsageError(
      `Cannot read runs from ${displayPath(resolve(out))} (${messageOf(error)}). --out names the folder that holds them.`,
    );
  }
}

/** The runs in `out` that can be opened, newest first. The others are reported to `log`. */
export function listRuns(
  out: string,
  instrument: string | undefined,
  log: (line: string) => void,
): { folder: string; header: Header }[] {
  return namesIn(out)
    .map((name) => resolve(out, name))
    .filter(isRun)
    .flatMap((folder) => {
      try {
        return { folder, header: readHeader(folder) };
      } catch (error) {
        log(`Passing over a run. ${messageOf(error)}`);
        return [];
      }
    })
    .filter(({ header }) => !instrument || header.instrument === instrument)
    .sort((a, b) => b.header.startedAt.localeCompare(a.header.startedAt));
}

/** The folder of the run with this folder or name, if there is one. */
export function runNamed(out: string, name: string): string | undefined {
  return [resolve(name), resolve(out, name)].find(isRun);
}

/** A run by its folder or its name, or else the latest. */
export function findRun(
  out: string,
  name: string | undefined,
  instrument?: string,
  log: (line: string) => void = () => {},
): string {
  const folder = name ? runNamed(out, name) : listRuns(out, instrument, log)[0]?.folder;
  if (!folder) {
    const what = name ? `no run "${name}", here or` : `no ${instrument ?? "stored"} run`;
    const runs = namesIn(out).filter((each) => isRun(join(out, each)));
    const hint = name ? didYouMean(basename(name), runs) : "";
    throw new UsageError(
      `There is ${what} in ${displayPath(resolve(out))}.${hint} Give a run's folder, or --out.`,
    );
  }
  const found = readHeader(folder).instrument;
  if (instrument && found !== instrument) {
    throw new UsageError(
      `${displayPath(folder)} is a run of ${found}, not ${instrument}. Write ${found} in place of ${instrument}.`,
    );
  }
  return folder;
}
