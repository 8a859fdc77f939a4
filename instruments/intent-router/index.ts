import { z } from "zod";
import { plural } from "../../src/base/text.ts";
import type { Message, ToolSpec } from "../../src/model/chat.ts";
import { pathOption } from "../path-option.ts";
import { singleTurnInstrument } from "../single-turn.ts";
import { conversationOf } from "./bfcl/item.ts";
import { markBfcl } from "./bfcl/mark.ts";
import { controlsOf, floorsOf } from "./controls.ts";
import { type Routable, readCorpus, unnamedArguments } from "./corpus.ts";
import { intentFigures } from "./figures.ts";
import { markIntent } from "./mark.ts";
import { readTools } from "./tools.ts";

// It names no domain, since the tools may be a user's own.
const SYSTEM_PROMPT = [
  "You route a user's request to the tool that carries it out.",
  "If a tool fits, make exactly one call to it, with the arguments that the request gives. Do not describe the call in words.",
  "If the request has several steps, call the tool for the step that comes first.",
  "If no tool fits, or a required argument is not in the request, call nothing: answer briefly in words, or ask.",
].join("\n");

const WINDOW = 4096;

/** On the safe side for JSON, and with room for a short reply. */
const tokensNeeded = (item: Routable) => JSON.stringify(requestFor(item)).length / 3 + 512;

function requestFor(item: Routable): { messages: Message[]; tools: readonly ToolSpec[] } {
  if (item.rules) return { messages: conversationOf(item), tools: item.tools };
  const messages: Message[] = [
    { role: "system", content: SYSTEM_PROMPT },
    { role: "user", content: item.prompt },
  ];
  return { messages, tools: item.tools };
}

const options = z.object({
  tools: pathOption("Your own tools, as OpenAI `tools` JSON [six for maintaining a repository]"),
});

export const intentRouter = singleTurnInstrument<Routable, z.infer<typeof options>>({
  name: "intent-router",
  purpose: "Turn a request into the right tool call, or into none",
  options,
  window: WINDOW,
  needsTools: true,
  prompts: (context) => [SYSTEM_PROMPT, readTools(context.options.tools)],
  items: async (from, { tools }) => readCorpus(from, readTools(tools)),

  async provision(items, { log, settings }) {
    const unfair = items.flatMap((item) => unnamedArguments(item).slice(0, 1));
    if (unfair.length > 0)
      log(`Warning: the tools lack argument names for ${plural(unfair.length, "item")}. ${unfair[0]}`);
    const long = items.map(tokensNeeded).filter((tokens) => tokens > (settings.context ?? WINDOW));
    if (long.length > 0) {
      const enough = 2 ** Math.ceil(Math.log2(Math.max(...long)));
      log(
        `Warning: ${plural(long.length, "item")} may overflow a ${settings.context ?? WINDOW}-token window, and so score 0. Pass --context ${enough}.`,
      );
    }
    return { toolchains: {} };
  },

  ask: requestFor,
  mark: (item, reply) => (item.rules ? markBfcl(item, reply) : markIntent(item, reply)),
  figures: intentFigures,
  controls: controlsOf,
  floors: floorsOf,
  inspect: unnamedArguments,
});
