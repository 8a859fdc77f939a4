import { join } from "node:path";
import { z } from "zod";
import { packageRoot } from "../../src/base/paths.ts";
import type { Model } from "../../src/model/chat.ts";
import { withToolFormat } from "../../src/model/tool-formats/model.ts";
import { listFormatPrompts } from "../../src/model/tool-formats/prompts.ts";
import type { Instrument } from "../../src/run/instrument.ts";
import { TOOL_FORMATS } from "../../src/run/settings.ts";
import { fixBaseline } from "../../src/task/grade-fix.ts";
import { findLeaks } from "../../src/task/leaks.ts";
import { provideToolchains } from "../../src/task/provide.ts";
import { singleTurnInstrument } from "../single-turn.ts";
import { discoverSuite, type SuiteTask } from "./discover.ts";
import { askForFix, controlsOfFix, FIX_PROMPTS, markFix } from "./fix-task.ts";
import { controlsOfCalls, markCalls } from "./mark-calls.ts";
import { noFunctionCalling, skippingWithoutTools } from "./native-calls.ts";

const CALL_PROMPT =
  "Do what the user asks by calling tools. Make all the calls that it takes in this one reply, and no others.";

const suite = singleTurnInstrument<SuiteTask, unknown>({
  name: "coding-suite",
  purpose: "Fix a bug in one file, or make the right tool calls, in one reply",
  options: z.object({}),
  window: 8192,
  prompts: () => [
    FIX_PROMPTS.system,
    FIX_PROMPTS.request(""),
    CALL_PROMPT,
    TOOL_FORMATS.map(listFormatPrompts),
  ],
  items: (from) => discoverSuite(from ?? join(packageRoot, "tasks", "coding-suite")),
  provision: (items, { sandboxes }) =>
    provideToolchains(
      items.flatMap((item) => (item.kind === "bug-fix" ? item.task.toolchain : [])),
      sandboxes,
    ),

  async prepare(item, { sandboxes, settings: { toolFormat } }) {
    if (item.kind === "bug-fix") await fixBaseline(item.task, sandboxes);
    // The runner would turn its tools into text, and the score would go under the wrong format.
    else if (item.format === "native" && toolFormat !== "native") {
      throw noFunctionCalling(`With --tool-format ${toolFormat}, the server is sent no tools.`);
    }
    return { release() {} };
  },

  ask(item) {
    if (item.kind === "bug-fix") return { messages: askForFix(item) };
    const { prompt, tools } = item;
    return {
      messages: [
        { role: "system", content: CALL_PROMPT },
        { role: "user", content: prompt },
      ],
      tools,
    };
  },
  mark: (item, reply, context) =>
    item.kind === "bug-fix" ? markFix(item, reply, context) : markCalls(item, reply),
  controls: (item) => (item.kind === "bug-fix" ? controlsOfFix(item) : controlsOfCalls(item)),
  inspect: (item) => (item.kind === "bug-fix" ? findLeaks(item.task) : []),
});

/** A tool-calling task has its own format, whatever the run's is. */
function modelFor(item: SuiteTask, model: Model): Model {
  if (item.kind === "bug-fix") return model;
  return item.format === "native" ? skippingWithoutTools(model) : withToolFormat(model, item.format);
}

export const codingSuite: Instrument<SuiteTask, null> = {
  ...suite,
  attempt: (item, context) => suite.attempt(item, { ...context, model: modelFor(item, context.model) }),
};
