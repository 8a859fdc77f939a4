import { existsSync, readFileSync, readlinkSync } from "node:fs";
import { hostname } from "node:os";
import { codeOf } from "./errors.ts";
import { fingerprint } from "./hash.ts";

// Process ids mean something only on one host, and in one PID namespace.
const namespace = existsSync("/proc/self/ns/pid") ? readlinkSync("/proc/self/ns/pid") : "";
const machine = fingerprint([hostname(), namespace]).slice(0, 8);

/** Tells a process from a later one with the same id. "0" where the system has no /proc. */
function startTime(pid: number): string {
  try {
    const fields = readFileSync(`/proc/${pid}/stat`, "utf8").split(") ").at(-1)?.split(" ") ?? [];
    return fields[0] === "Z" ? "dead" : (fields[19] ?? "0");
  } catch {
    return "0";
  }
}

/** Marks whatever this process would leave behind if it were killed: containers, locks, model aliases. */
export const ownerTag = `${machine}-${process.pid}-${startTime(process.pid)}`;

export function ownerState(tag: string): "alive" | "dead" | "elsewhere" {
  const [owningMachine, pid, started] = tag.split("-");
  if (owningMachine !== machine) return "elsewhere";
  try {
    process.kill(Number(pid), 0);
  } catch (error) {
    if (codeOf(error) === "ESRCH") return "dead";
  }
  return [started, "0"].includes(startTime(Number(pid))) ? "alive" : "dead";
}
