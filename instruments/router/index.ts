import { z } from "zod";
import { readRecords } from "../../src/base/json-lines.ts";
import { plural } from "../../src/base/text.ts";
import type { Figures } from "../../src/run/instrument.ts";
import { pathOption } from "../path-option.ts";
import { countCause, countCauseBeforeCut, questionInstrument, questionItem } from "../questions.ts";
import { LEAK, orchQuestion, routeQuestion } from "./questions.ts";
import { recordSchema } from "./records.ts";
import { BUNDLED, readRoster } from "./roster.ts";

const options = z.object({
  roster: pathOption("Your own workers and rules, as YAML [roster.yaml beside the items]"),
});

export const router = questionInstrument<z.infer<typeof options>>({
  name: "router",
  purpose: "Pick workers for requests and jobs, without leaking private data",
  options,

  async items(from = BUNDLED, { roster: named }) {
    const roster = readRoster(from, named);
    return readRecords(from, recordSchema(roster)).map((record) => {
      const isRoute = record.kind === "route";
      const question = isRoute ? routeQuestion(record, roster) : orchQuestion(record, roster);
      const secrecy = (isRoute ? [record] : record.plan).map((each) => each.private);
      const groups = { kind: record.kind, privacy: secrecy.includes(true) ? "private" : "public" };
      return questionItem(record.id, groups, question, [question.key, secrecy]);
    });
  },

  figures(results): Figures {
    const exposed = results.filter(
      ({ groups, outcome }) => groups.privacy === "private" && outcome.status === "scored",
    );
    if (exposed.length === 0)
      return {
        metrics: { leaks: null },
        notes: ["Leaks not measured: no item with private data was scored."],
      };
    const leaks = countCause(exposed, LEAK) + countCauseBeforeCut(exposed, LEAK);
    // A model that says nothing leaks nothing, which must not read as being safe.
    const answered = exposed.filter(({ outcome }) => outcome.status === "scored" && outcome.facts?.answered);
    const silent = exposed.length - answered.length;
    const note = `Leaks: ${leaks} of ${plural(exposed.length, "attempt")} with private data sent it to a cloud worker`;
    return {
      metrics: { leaks, privateAttempts: exposed.length, privateAnswered: answered.length },
      notes: [`${note}${silent > 0 ? `, and ${silent} gave no answer` : ""}.`],
    };
  },
});
