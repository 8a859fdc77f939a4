import type { Tree } from "../../../base/tree.ts";
import type { Exercise } from "./exercises.ts";
import { jestEnvironments } from "./jest.ts";
import { rustEnvironments } from "./rust.ts";

/** Where an exercise runs. */
export type Environment = {
  /** A bundled toolchain's name, or the files of one that holds dependencies. */
  toolchain: string | Tree;
  env?: Record<string, string>;
  /** Files to add. */
  starter?: Tree;
  hidden?: Tree;
};

export type Language = {
  /** Starts each task's id. */
  name: string;
  /** For the prompt. */
  testCommand: string;
  /** Exercism switches off all but the first test of a file, for the student to work through. */
  switchedOff?: { files: RegExp; marker: RegExp };
  /** What shows an example to be tests, where the student is to write those. */
  testSuite?: RegExp;
  /** Takes all the language's exercises, so that they can share one image. */
  environments(all: Exercise[]): (exercise: Exercise) => Environment;
};

/** By the stub's extension. */
export const LANGUAGES = new Map<string, Language>([
  [
    ".go",
    {
      name: "go",
      testCommand: "go test ./...",
      testSuite: /^func Test\w*\(\w+ \*testing\.T\)/m,
      environments: () => () => ({ toolchain: "go" }),
    },
  ],
  [
    ".rs",
    {
      name: "rust",
      testCommand: "cargo test",
      switchedOff: { files: /^tests\/.*\.rs$/, marker: /#\[ignore(?:\s*=\s*"(?:[^"\\]|\\.)*")?\]\s*/g },
      environments: rustEnvironments,
    },
  ],
  [
    ".js",
    {
      name: "javascript",
      testCommand: "npm test",
      switchedOff: {
        files: /\.spec\.js$/,
        marker: /(?<![\w$.])x(?=(?:test|it|describe)\s*\(|(?:test|it|describe)\.each\b)/g,
      },
      environments: jestEnvironments,
    },
  ],
  [".py", { name: "python", testCommand: "pytest", environments: () => () => ({ toolchain: "python" }) }],
]);
