// Run inside a network namespace: serves a scripted model on the given ports, runs bench, and prints how that went.
import { execa } from "execa";
import { call } from "../../src/model/scripted.ts";
import { bench } from "./bench.ts";
import { startScriptedServer } from "./scripted-server.ts";

const [ports = "", ...args] = process.argv.slice(2);
await execa("ip", ["link", "set", "lo", "up"]);
const starting = ports
  .split(",")
  .filter(Boolean)
  .map((port) => startScriptedServer(() => call("finish"), { port: Number(port) }));
const servers = await Promise.all(starting);
const { exitCode, stdout, stderr } = await bench(args);
await Promise.all(servers.map((server) => server.close()));
process.stdout.write(JSON.stringify({ exitCode, stdout, stderr }));
