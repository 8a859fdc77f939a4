import { groupBy } from "../../src/base/group-by.ts";
import { fingerprint } from "../../src/base/hash.ts";
import { call, type Step } from "../../src/model/scripted.ts";
import type { Control, Instrument } from "../../src/run/instrument.ts";
import { rightCall } from "./bfcl/answer.ts";
import type { Answer, Intent, Routable } from "./corpus.ts";
import { namesOf } from "./tools.ts";

const IN_WORDS = "None of my tools does that.";

/** A floor tries each constant on every item, so a large corpus gives only its commonest answers. */
const MOST_CONSTANTS_PER_TOOL = 25;

function stepOf({ tool, args }: Answer): Step {
  return tool === null ? IN_WORDS : call(tool, args);
}

function rightStep(item: Routable): Step {
  if (!item.rules) return stepOf(item.expected);
  const { calls, tools } = item;
  if (calls === "any") return call(namesOf(tools)[0] ?? "");
  return calls.length === 0 ? IN_WORDS : calls.map((each) => rightCall(each, tools));
}

/** A scripted model picks its step by the number of replies so far, and an item may hold earlier ones. */
function stepsFor(item: Routable, step: Step): Step[] {
  const earlier = item.rules ? item.messages.filter(({ role }) => role === "assistant") : [];
  return [...earlier.map(({ content }) => content), step];
}

function everyTool(item: Routable): Step {
  return namesOf(item.tools).map((name) => ({ name, arguments: item.rules ? {} : item.expected.args }));
}

export function controlsOf(item: Routable): Control[] {
  const right = rightStep(item);
  const tool = typeof right === "string" ? namesOf(item.tools)[0] : right[0]?.name;
  const controls: Control[] = [
    {
      name: "reference",
      steps: stepsFor(item, right),
      problemWith: ({ score, detail }) =>
        score < 1 ? `The expected answer scores ${score}: ${detail}.` : undefined,
    },
  ];
  if (tool) {
    controls.push({
      name: "call as text",
      // In prose, since with --tool-format json a call written as JSON is a real one.
      steps: stepsFor(item, `I will call \`${tool}\` now.`),
      problemWith: ({ score }) => (score > 0 ? `A call written out as text scores ${score}.` : undefined),
    });
  }
  if (item.rules || !item.alternative) return controls;
  const problemWith: Control["problemWith"] = ({ score }) =>
    score === 1
      ? "The alternative earns full marks, so it is the expected answer again. Remove it."
      : undefined;
  return [...controls, { name: "alternative", steps: [stepOf(item.alternative)], problemWith }];
}

function constantAnswers(items: Intent[]): Answer[] {
  return groupBy(items, ({ expected }) => expected.tool ?? undefined).flatMap(([, members]) =>
    groupBy(members, ({ expected }) => fingerprint(expected))
      .sort(([, a], [, b]) => b.length - a.length)
      .slice(0, MOST_CONSTANTS_PER_TOOL)
      .flatMap(([, [first]]) => first?.expected ?? []),
  );
}

const variant = (reply: (item: Routable) => Step) => ({
  stepsFor: (item: Routable) => stepsFor(item, reply(item)),
});

export const floorsOf: NonNullable<Instrument<Routable>["floors"]> = (items) => [
  {
    name: "the best constant answer",
    variants: [
      IN_WORDS,
      ...constantAnswers(items.flatMap((item) => (item.rules ? [] : item))).map(stepOf),
    ].map((step) => variant(() => step)),
  },
  {
    name: "a reply that lists every option",
    variants: [variant(everyTool), variant(({ tools }) => namesOf(tools).join(", "))],
  },
  {
    name: "an echo of the prompt",
    variants: [variant((item) => (item.rules ? (item.messages.at(-1)?.content ?? "") : item.prompt))],
  },
];
