import { clip, listSome } from "../../base/text.ts";
import type { Dropped } from "../candidate.ts";
import { failureExcerpt, fenced } from "../excerpt.ts";
import { textOf } from "../project/manifests.ts";
import { cleanMessage, quoteDetector } from "./message.ts";
import { needsOf, wordsOf } from "./needs.ts";
import type { Findings } from "./probe.ts";
import { addedLines, type Parts } from "./split.ts";

const MAX_MESSAGE_CHARACTERS = 3000;
/** Beyond this, the task is to write a library from its list of names. */
const MAX_NEEDS = 12;

const UNDERLINE = /^[\s|]*[~^]+$/;

/** The failures that the fix ends. What is printed with the fix too would send the model after other faults. */
function failuresOf({ before, after }: Findings, quotesFix: (line: string) => boolean): string {
  const shapeOf = (line: string) => line.replace(/(?<![\d.])[\d.]+m?s\b/g, "").trim();
  const lasting = new Set(after.log.split("\n").map(shapeOf));
  const own = before.log.split("\n").filter((line) => !lasting.has(shapeOf(line)));
  return failureExcerpt(own.join("\n"), { hide: (line) => UNDERLINE.test(line) || quotesFix(line) });
}

export function writePrompt(message: string, parts: Parts, findings: Findings): string | Dropped {
  const { starter, reference } = parts;
  const old = [...reference.keys()].map((path) => textOf(starter, path)).join("\n");
  const quotesFix = quoteDetector(addedLines(starter, reference), old);
  const told = clip(cleanMessage(message, quotesFix), MAX_MESSAGE_CHARACTERS);
  const failures = failuresOf(findings, quotesFix);
  if (!told && !failures) return { dropped: "neither its message nor its tests say what is wrong" };

  const testsBuild = ![...findings.before.failed].some((name) => name.endsWith("(does not build)"));
  const { signatures, texts, names } = needsOf(parts, testsBuild);
  const listed = signatures.flatMap(([path, lines]) => [`${path}:`, ...lines.map((line) => `  ${line}`)]);
  const untold = texts.filter((text) => ![told, failures, ...listed].some((each) => each.includes(text)));
  const prompt = [
    told && `Make this change:\n\n${told.replace(/^/gm, "> ").replace(/ $/gm, "")}`,
    failures &&
      `The tests for it, which are newer than those in your workspace, fail like this now:\n\n${fenced(failures)}`,
    listed.length > 0 &&
      `They use these new or changed names:\n\n\`\`\`signatures\n${listed.join("\n")}\n\`\`\``,
    untold.length > 0 && `They rely on these exact texts:\n\n${fenced(untold.join("\n"))}`,
  ]
    .filter(Boolean)
    .join("\n\n");

  const given = wordsOf(prompt);
  const missing = names.filter((name) => !given.has(name));
  if (missing.length > 0)
    return { dropped: "its tests need a new name that the prompt does not give", detail: listSome(missing) };
  if (listed.length - signatures.length + untold.length > MAX_NEEDS)
    return { dropped: `its tests need more than ${MAX_NEEDS} new names and texts` };
  return prompt;
}
