import { readFileSync } from "node:fs";
import { systemClock } from "./clock.ts";
import { Dispatcher } from "./dispatcher.ts";
import { httpTransport } from "./http.ts";
import { Registry } from "./registry.ts";
import type { SubscriptionInput } from "./types.ts";

function match(inputs: SubscriptionInput[], topic: string): void {
  const registry = new Registry();
  for (const input of inputs) registry.add(input);
  for (const { id, url } of registry.matching(topic)) console.log(`${id}\t${url}`);
}

async function send(inputs: SubscriptionInput[], topic: string, data: unknown): Promise<void> {
  const relay = new Dispatcher({ clock: systemClock, transport: httpTransport(), secrets });
  for (const input of inputs) relay.subscribe(input);
  relay.notices.on("delivered", ({ subscription }) => console.log(`${subscription}\tdelivered`));
  relay.notices.on("failed", ({ subscription, reason }) => {
    console.log(`${subscription}\tfailed: ${reason}`);
    process.exitCode = 1;
  });
  relay.publish(topic, data);
  await relay.drain();
}

async function secrets(name: string): Promise<string> {
  const value = process.env[`RELAY_SECRET_${name}`];
  if (!value) throw new Error(`RELAY_SECRET_${name} is not set`);
  return value;
}

const [command, path, topic, data = "null"] = process.argv.slice(2);
if (!["match", "send"].includes(command) || !topic) {
  console.error("usage: relay match|send <subscriptions.json> <topic> [JSON data]");
  process.exit(2);
}

try {
  const inputs: SubscriptionInput[] = JSON.parse(readFileSync(path, "utf8"));
  if (command === "match") match(inputs, topic);
  else await send(inputs, topic, JSON.parse(data));
} catch (error) {
  console.error((error as Error).message);
  process.exitCode = 1;
}
