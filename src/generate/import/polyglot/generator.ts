import type { Generator } from "../../run-generator.ts";
import { findExercises } from "./exercises.ts";
import { polyglotTasks } from "./index.ts";

export function createPolyglotGenerator(source: string): Generator {
  const directories = findExercises(source);
  return {
    source,
    emptyAdvice:
      "No exercise became a task. Those in Go, Rust, JavaScript and Python can: add --json for each one's reason.",
    start: async (out) => polyglotTasks(directories, out),
  };
}
