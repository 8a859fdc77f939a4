import type { ServerResponse } from "node:http";
import { deck, seededRandom } from "../../src/base/random.ts";
import type { Step } from "../../src/model/scripted.ts";
import { type ChatBody, delta, sendEvents, sendJson } from "../../test/rig/scripted-server.ts";
import { episodeOf, SHELL_FIX, shellStep } from "../../test/rig/shell-task.ts";

const TURNS = 3;

/** How many of each in 1,000 episodes. A smaller run has at least one of each. */
const RATES = {
  "dropped stream": 60,
  "stalled stream": 15,
  "HTTP 429": 60,
  "HTTP 500": 60,
  "HTTP 500 that outlasts the retries": 15,
  "killed container": 60,
  "restarted engine": 2,
  "SIGKILL of bench": 8,
};
export type Fault = keyof typeof RATES;
export const FAULTS = Object.keys(RATES) as Fault[];

/** Which fault meets the nth request. Every episode makes its requests at least once, so each is reached. */
export function planFaults(episodes: number, seed: number): Map<number, Fault> {
  // The last requests are spared, so that bench is still there to be hit.
  const requests = Array.from({ length: Math.floor(0.8 * episodes * TURNS) }, (_, index) => index);
  const nextRequest = deck(requests, seededRandom(`faults ${seed}`));
  return new Map(
    FAULTS.flatMap((fault) =>
      Array.from({ length: Math.ceil((RATES[fault] * episodes) / 1000) }, () => [nextRequest(), fault]),
    ),
  );
}

/** Half of the episodes fix the bug, and the rest fail the tests or the build. Each does the same every time. */
export function modelStep(body: ChatBody, seed: number): Step {
  const answers = [SHELL_FIX, SHELL_FIX, "echo $(($1 * $2))\n", "echo $(($1 +\n"];
  const content = deck(answers, seededRandom(`${episodeOf(body)} ${seed}`))();
  return shellStep(body, { turns: TURNS, content });
}

const beginReply = (response: ServerResponse) =>
  sendEvents(response, [delta({ content: "Hm" })], { end: false });
const failReply = (response: ServerResponse) => sendJson(response, 500, { error: "internal error" });

/** The faults that take the place of a reply. */
export const BAD_REPLIES: Partial<Record<Fault, (response: ServerResponse) => undefined>> = {
  "dropped stream": (response) => void [beginReply(response), response.socket?.destroySoon()],
  "stalled stream": beginReply,
  "HTTP 429": (response) => sendJson(response, 429, { error: "too many requests" }),
  "HTTP 500": failReply,
  "HTTP 500 that outlasts the retries": failReply,
};
