import type { Board, Row } from "./board.ts";
import { caveatOf } from "./speed.ts";

const ROLES: Record<string, string[]> = {
  coder: ["coding-suite"],
  agent: ["agentic-fix", "agentic-build", "agentic-multitask", "fitness"],
  router: ["router", "intent-router"],
  "long context": ["needle"],
  writer: ["battery"],
};

/** Who is fit for a role, by one board. */
export type Choice = {
  role: string;
  board: Board;
  /** The best and those not shown to be behind it. Empty if no model scored above 0. */
  leaders: Row[];
  /** Of several leaders that finished, the one that solves clearly most in an hour, if their times can be compared. */
  fastest?: Row;
};

/** A smaller lead is within what a busy machine does to one model's time. */
const CLEAR_LEAD = 1.1;

function fastestOf(leaders: Row[]): Row | undefined {
  const finished = leaders.filter(({ place, solvedPerHour }) => place !== "unsettled" && solvedPerHour);
  if (finished.length < 2 || caveatOf(finished.map(({ measured }) => measured))) return undefined;
  const rateOf = (row?: Row) => row?.solvedPerHour ?? 0;
  const [first, second] = finished.toSorted((a, b) => rateOf(b) - rateOf(a));
  return rateOf(first) >= CLEAR_LEAD * rateOf(second) ? first : undefined;
}

/** In the order of the roles. A scored instrument with no role stands for itself. */
export function shortlistOf(boards: Board[]): Choice[] {
  const roles = Object.keys(ROLES);
  const choices = boards
    .filter(({ rows }) => rows[0]?.place === "best")
    .map((board): Choice => {
      const role = roles.find((name) => ROLES[name]?.includes(board.instrument)) ?? board.instrument;
      const leaders = board.rows.filter(
        ({ place, measured }) => place !== "behind" && place !== "unranked" && measured.summary.score,
      );
      return { role, board, leaders, fastest: fastestOf(leaders) };
    });
  const position = ({ role }: Choice) => (roles.includes(role) ? roles.indexOf(role) : roles.length);
  return choices.sort((a, b) => position(a) - position(b));
}
