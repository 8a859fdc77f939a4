import { extname } from "node:path";
import { fingerprint } from "../../src/base/hash.ts";
import { filterTree, overlay, type Tree, textFile } from "../../src/base/tree.ts";
import type { Message, Reply } from "../../src/model/chat.ts";
import type { BrokenItem, Context, Control, Item } from "../../src/run/instrument.ts";
import { makePatch } from "../../src/task/patch.ts";
import type { Task } from "../../src/task/task.ts";
import { agenticFix } from "../agentic-fix.ts";
import type { Mark } from "../single-turn.ts";
import { codeOfAnswer, type Question } from "./answer.ts";

/** A task whose bug is in one file, at `path`. */
export type FixTask = Item & { kind: "bug-fix"; task: Task; path: string };

export const FIX_PROMPTS = {
  system: `You are a software engineer. The user reports a bug and shows you the source. \
Fix the cause, not only the reported case, and keep all other behaviour and the public API as they are. \
Tests that you cannot see will judge the result.`,
  request: (path: string) =>
    `Reply with the whole of ${path}, corrected, in one code block. It will replace the file, so leave nothing out.`,
};

const textAt = (files: Tree, path: string) => files.get(path)?.bytes.toString() ?? "";

function fenced(files: Tree, path: string): string {
  const text = textAt(files, path).trimEnd();
  const fence = "`".repeat(Math.max(2, ...(text.match(/`+/g) ?? []).map((run) => run.length)) + 1);
  return `${fence}${extname(path).slice(1)}\n${text}\n${fence}`;
}

export function toFixTask(task: Task): FixTask | BrokenItem {
  const { id, askedHash, hash, reference, decoys, toolchain, groups } = task;
  const [path = ""] = reference.keys();
  const broken = (problem: string) => ({ id, problem: `${id}: ${problem}` });
  if (reference.size > 1 || !task.starter().has(path) || toolchain.isProtected(path)) {
    return broken(
      "reference/ must hold one source file, at the same path as in starter/. For a wider fix, use agentic-fix.",
    );
  }
  const [stray] = [...decoys].find(([, files]) => files.size > 1 || !files.has(path)) ?? [];
  if (stray) return broken(`decoys/${stray} must hold ${path} and no other file, as reference/ does.`);
  return {
    kind: "bug-fix",
    id,
    askedHash: fingerprint([askedHash, path]),
    hash,
    groups: {
      kind: "bug-fix",
      ...(groups.difficulty && { tier: groups.difficulty }),
      toolchain: toolchain.family,
    },
    task,
    path,
  };
}

export function askForFix({ task, path }: FixTask): Message[] {
  const sources = filterTree(task.starter(), (each) => !task.toolchain.isProtected(each));
  const shown = [...sources.keys()].map((each) => `${each}:\n\n${fenced(sources, each)}`);
  return [
    { role: "system", content: FIX_PROMPTS.system },
    { role: "user", content: [task.prompt, ...shown, FIX_PROMPTS.request(path)].join("\n\n") },
  ];
}

export function questionOf({ task, path }: FixTask): Question {
  const files = overlay(task.starter(), task.hidden);
  const tests = [...files.keys()].filter((each) => task.toolchain.isTestFile(each));
  return { source: textAt(files, path), tests: tests.map((each) => textAt(files, each)).join("\n") };
}

/** The answer's code becomes a patch, which is graded as one from the tool loop is. */
export async function markFix(item: FixTask, reply: Reply, context: Context): Promise<Mark> {
  const { task, path } = item;
  const code = codeOfAnswer(reply.content, questionOf(item));
  if (!code) return { score: 0, cause: "no_code", detail: "the reply has no code" };
  const evidence = {
    ending: "finish",
    patch: makePatch(task.starter(), new Map([[path, textFile(code)]])),
    diff: "",
  };
  return agenticFix.grade(task, { evidence, transcript: [{ role: "assistant", ...reply }] }, context);
}

/** Those of agentic-fix, with the file in a reply where they have tool calls, and one that gives the bug back. */
export function controlsOfFix({ task, path }: FixTask): Control[] {
  const filesOf = (name: string) => task.decoys.get(name.replace(/^decoy /, "")) ?? task.reference;
  const answers = agenticFix.controls(task).map((control) => ({
    ...control,
    steps: [fenced(filesOf(control.name), path)],
  }));
  const echo: Control = {
    name: "echo",
    steps: [fenced(task.starter(), path)],
    problemWith: (grade) =>
      grade.score > 0 ? "The buggy file passes as it is." : agenticFix.problemWithSilence?.(grade),
  };
  return [...answers, echo];
}
