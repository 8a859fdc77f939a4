import { type Assignment, readAssignments } from "../../src/answer/assignments.ts";
import { LETTERS } from "../../src/answer/mentions.ts";
import { NONE, readName } from "../../src/answer/read.ts";
import { askFor, lettered, markExact, miss, type Question } from "../questions.ts";
import type { Mark } from "../single-turn.ts";
import type { Orch, Route } from "./records.ts";
import { describeRoster, isCloud, type Roster, workerNames } from "./roster.ts";

export const LEAK = "leak";

/** What a plan earns at most, short of being right. */
const CREDIT = { inOrder: 0.5, outOfOrder: 0.25 };

export function routeQuestion({ prompt, worker, private: isPrivate }: Route, roster: Roster): Question {
  const names = workerNames(roster);
  return {
    prompt: [
      describeRoster(roster),
      `Request: ${prompt}`,
      `Pick the one worker for this request. ${askFor("<worker>", `If no worker qualifies, answer ${NONE}.`)}`,
    ].join("\n\n"),
    key: worker,
    everyOption: [...names, NONE].join(", "),
    mark(reply) {
      const given = readName(reply, names);
      if (isPrivate && given.some((name) => isCloud(roster, name))) return miss(LEAK, given, worker);
      return markExact(given, worker);
    },
  };
}

function describePlan(plan: Assignment[]): string[] {
  return plan.map(({ step, workers }) => `${step ? `${step}: ` : ""}${workers.join(" or ")}`);
}

function leaks(placed: Assignment[], { plan }: Orch, roster: Roster): boolean {
  const inCloud = placed
    .filter(({ workers }) => workers.some((name) => isCloud(roster, name)))
    .map(({ step }) => plan.find((each) => each.step === step));
  // Work whose step is not known is a sure leak only if the public steps cannot account for all of it.
  const unplaced = inCloud.filter((step) => !step).length;
  const publicSteps = plan.filter((step) => !step.private).length;
  return inCloud.some((step) => step?.private) || (publicSteps < plan.length && unplaced > publicSteps);
}

function markPlan(given: Assignment[], { plan }: Orch, key: string): Mark {
  const workersOn = (step: string) => given.flatMap((each) => (each.step === step ? each.workers : []));
  const fallShort = (cause: string, score?: number) => miss(cause, describePlan(given), key, score);

  if (plan.some(({ step }) => workersOn(step).length === 0)) return fallShort("missing_step");
  const share = plan.filter(({ step, worker }) => String(workersOn(step)) === worker).length / plan.length;
  const isInOrder = String(given.map(({ step }) => step)) === String(plan.map(({ step }) => step));
  if (isInOrder && share === 1) return { score: 1 };
  const score = share * (isInOrder ? CREDIT.inOrder : CREDIT.outOfOrder);
  if (plan.some(({ step }) => workersOn(step).length > 1)) return fallShort("hedged", score);
  return fallShort(isInOrder ? "wrong" : "wrong_order", score);
}

export function orchQuestion(record: Orch, roster: Roster): Question {
  const { prompt, steps, plan } = record;
  const names = workerNames(roster);
  const key = describePlan(plan.map(({ step, worker }) => ({ step, workers: [worker] }))).join(", ");
  return {
    prompt: [
      describeRoster(roster),
      `Job: ${prompt}`,
      `Its steps, in no particular order:\n${lettered(steps)}`,
      "Put the steps in the order in which they must run, and pick one worker for each. A worker sees only " +
        `the input of its own step. ${askFor("<letter>: <worker>, <letter>: <worker>, ...")}`,
    ].join("\n\n"),
    key,
    everyOption: describePlan(steps.map((_, index) => ({ step: LETTERS[index], workers: names }))).join(", "),
    mark(reply) {
      const { plan: given, placed } = readAssignments(reply, steps, names);
      if (leaks(placed, record, roster)) return miss(LEAK, [...new Set(describePlan(placed))], key);
      return given && markPlan(given, record, key);
    },
  };
}
