import type { FixTopic } from "./servers/adapter.ts";
import { ADAPTERS, type ServerKind } from "./servers/registry.ts";

export const NO_TOOLS_ADVICE = "Switch tool calls on in the server, or pass --tool-format xml or json.";

export function getContextAdvice(server: ServerKind, tokens: number): string {
  return ADAPTERS[server].advice.context(tokens);
}

export function getFixAdvice(topic: FixTopic, server: ServerKind): string {
  return ADAPTERS[server].advice[topic] ?? ADAPTERS.unknown.advice[topic];
}
