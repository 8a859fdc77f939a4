import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import glob from "fast-glob";
import { messageOf, UsageError } from "../../src/base/errors.ts";
import { fingerprint } from "../../src/base/hash.ts";
import { cachePath, displayPath } from "../../src/base/paths.ts";
import { listRuns } from "../../src/run/folders.ts";
import type { Context } from "../../src/run/instrument.ts";
import { Journal } from "../../src/run/journal.ts";
import { gradeSchema } from "../../src/run/records.ts";
import { factsOf } from "./facts.ts";
import type { Battery } from "./items.ts";

/** The runs are the evidence. The cache only says where they are, so that another --out thaws nothing. */
const signpostsOf = ({ file }: Battery) => cachePath("batteries", fingerprint(file));

function placesOf(battery: Battery): string[] {
  const signposts = glob.sync("*", { cwd: signpostsOf(battery), absolute: true, suppressErrors: true });
  return signposts.map((signpost) => readFileSync(signpost, "utf8"));
}

export function notePlace(batteries: Battery[], { out, log }: Pick<Context, "out" | "log">): void {
  try {
    for (const folder of batteries.map(signpostsOf)) {
      mkdirSync(folder, { recursive: true });
      writeFileSync(join(folder, fingerprint(resolve(out))), resolve(out));
    }
  } catch (error) {
    log(`The battery will freeze for this --out only, as the cache cannot be written (${messageOf(error)}).`);
  }
}

function nextVersion(file: string): string {
  const [, stem, version = "1"] = /^(.*?)(?:-v(\d+))?(?:\.md)?$/i.exec(basename(file)) ?? [];
  return `${stem}-v${Number(version) + 1}`;
}

/** Refuses a battery that is not as it was when a judge scored a model's answer to it. */
export function refuseChanged(batteries: Battery[], { out, log }: Context): void {
  const hashes = new Map(batteries.map(({ file, hash }) => [file, hash]));
  const places = new Set([resolve(out), ...batteries.flatMap(placesOf)]);
  for (const { folder, header } of [...places].flatMap((place) => listRuns(place, "battery", log))) {
    if (header.deployment.server === "control") continue;
    for (const [{ outcome }] of new Journal(join(folder, "grades.jsonl"), gradeSchema).scan()) {
      const facts = factsOf(outcome);
      const then = [facts?.folder, facts?.battery].find(
        (each) => each && (hashes.get(each.file) ?? each.hash) !== each.hash,
      );
      if (!then) continue;
      const [kind, extension] = then === facts?.folder ? ["folder", ""] : ["file", ".md"];
      throw new UsageError(
        `${displayPath(then.file)} is frozen: it has changed since it scored ${header.label} in ${displayPath(folder)}, ` +
          `and new scores would not compare with that run's. To make a new version, save the changed ${kind} under a new name, ` +
          `such as ${nextVersion(then.file)}${extension}, and give that to --from. Then put the original back as it was.`,
      );
    }
  }
}
