import { z } from "zod";

export const agentInfoSchema = z.object({ name: z.string(), version: z.number() });
export type AgentInfo = z.infer<typeof agentInfoSchema>;

/** The instruments that used the built-in loop up to release 0.2.0, which stored no `agent`. */
const UNVERSIONED_INSTRUMENTS = ["agentic-fix", "agentic-build", "agentic-multitask"];

/** Fills in version 1 of the built-in loop for a run that predates the `agent` field. */
export function addImplicitAgent<T extends { instrument: string; agent?: AgentInfo }>(header: T): T {
  if (header.agent || !UNVERSIONED_INSTRUMENTS.includes(header.instrument)) return header;
  return { ...header, agent: { name: "builtin", version: 1 } };
}

export function formatAgent(agent: AgentInfo | undefined): string | undefined {
  return agent && `${agent.name} v${agent.version}`;
}
