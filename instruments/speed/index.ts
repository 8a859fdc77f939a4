import type { Instrument } from "../../src/run/instrument.ts";
import type { Scored } from "../../src/run/records.ts";
import { isEmptyReply } from "../single-turn.ts";
import { abridge } from "../timed-prompts/prose.ts";
import { speedFigures } from "./figures.ts";
import { listProbes, type Options, options, type Probe } from "./items.ts";
import { type Evidence, evidenceSchema, measure, PROMPTS } from "./measure.ts";

export const speed: Instrument<Probe, Evidence, Options> = {
  name: "speed",
  purpose: "Time loading, prefill and generation, and see what fits in VRAM",
  options,
  evidence: evidenceSchema,
  window: 1024,
  runsAlone: true,
  isUnscored: true,
  repeats: 3,
  abridge,
  prompts: () => PROMPTS,
  items: async (from, options) => listProbes(from, options),
  attempt: measure,

  /** An item passes if the model generated anything, since silence has no speed. */
  async grade(_, { evidence, transcript }) {
    const grade: Scored = { status: "scored", score: 1, checks: [], flags: [], facts: evidence };
    // A short reply may be all markup, which the server counts and does not pass on.
    const isSilent = transcript.some(
      (turn) =>
        turn.role === "assistant" && isEmptyReply(turn) && !turn.reasoning && turn.finish !== "max_tokens",
    );
    return isSilent
      ? { ...grade, score: 0, cause: "empty", detail: "the model generated nothing to time" }
      : grade;
  },

  figures: speedFigures,
  controls: () => [
    {
      name: "reference",
      steps: ["Hello."],
      problemWith: ({ score }) => (score === 1 ? undefined : `A model that answers scores ${score}.`),
    },
  ],
};
