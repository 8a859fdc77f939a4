import type { Control, Instrument } from "../../src/run/instrument.ts";
import { lastReplyOf } from "../single-turn.ts";
import { abridge } from "../timed-prompts/prose.ts";
import { askNeedle, planOf } from "./ask.ts";
import { needleFigures } from "./figures.ts";
import { ABSENT } from "./haystack.ts";
import { listNeedles, type Needle, type Options, options, specimen } from "./items.ts";
import { asCacheHit, codesIn, type Evidence, evidenceSchema, markNeedle } from "./mark.ts";

function controlsOf(item: Needle): Control[] {
  const { plan, question } = planOf(item);
  const answer = question.code ?? ABSENT;
  const [lookAlike = ""] = codesIn(plan.lookAlikes[0]?.sentence ?? "");
  const control = (name: string, reply: string, expected: number): Control => ({
    name,
    steps: [reply],
    problemWith: ({ score }) => (score === expected ? undefined : `The reply "${reply}" scores ${score}.`),
  });
  return [
    control("reference", answer, 1),
    control("look-alike", lookAlike, 0),
    control("hedge", `${answer} or ${lookAlike}`, 0),
  ];
}

export const needle: Instrument<Needle, Evidence, Options> = {
  name: "needle",
  purpose: "Find facts in a long prompt, and time each depth",
  options,
  evidence: evidenceSchema,
  // The server is measured as it is. A depth that it cannot take is skipped.
  window: 1024,
  // Questions that ran side by side would each prefill the haystack, and disturb each other's timings.
  runsAlone: true,
  repeats: 2,
  abridge,
  prompts: specimen,
  items: async (from, options) => listNeedles(from, options),
  attempt: (item, context) => askNeedle(item, context),

  async grade(_, { evidence, transcript }, { settings }) {
    const reply = lastReplyOf(transcript);
    return markNeedle(evidence, evidence.isCacheHit ? asCacheHit(reply, settings.maxTokens) : reply);
  },

  figures: needleFigures,
  controls: controlsOf,
  floors: () => [{ name: `always answering ${ABSENT}`, variants: [{ stepsFor: () => [ABSENT] }] }],
  exhibits: ({ needles, lookAlikes }) => [
    { title: "Needles", text: needles.join("\n") || "None: the notes do not give this code." },
    { title: "Look-alikes", text: lookAlikes.join("\n") },
  ],
};
