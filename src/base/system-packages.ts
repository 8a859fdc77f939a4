import { createInterface } from "node:readline/promises";
import { execa } from "execa";
import which from "which";
import { UsageError } from "./errors.ts";

const INSTALL_COMMANDS = {
  // Unattended upgrades, or another bench, may hold the lock.
  "apt-get": "apt-get install -y --no-install-recommends -o DPkg::Lock::Timeout=600",
  dnf: "dnf install -y",
  pacman: "pacman -S --needed --noconfirm",
};

/** Package names, separated by spaces, for each package manager. */
export type SystemPackages = Partial<Record<keyof typeof INSTALL_COMMANDS, string>>;

export function isOnPath(program: string): boolean {
  return which.sync(program, { nothrow: true }) !== null;
}

async function confirm(question: string): Promise<boolean> {
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  try {
    return /^(y|yes|)$/i.test((await terminal.question(`${question} [Y/n] `)).trim());
  } catch {
    return false;
  } finally {
    terminal.close();
  }
}

/** Asks on a terminal, goes ahead as root with no terminal, and otherwise throws with the command to run. */
export async function installSystemPackages(need: string, packages: SystemPackages): Promise<void> {
  const managers = Object.keys(INSTALL_COMMANDS) as (keyof SystemPackages)[];
  const manager = managers.find((name) => packages[name] && isOnPath(name));
  if (!manager) throw new UsageError(`${need} Install it with your system's package manager.`);

  const isRoot = process.getuid?.() === 0;
  const sudo = isRoot ? "" : "sudo ";
  // One unreachable third-party source fails the update, though the package can still be had.
  const refresh = manager === "apt-get" ? `${sudo}apt-get update -qq; ` : "";
  const command = `${refresh}${sudo}${INSTALL_COMMANDS[manager]} ${packages[manager]}`;
  const hasTerminal = process.stdin.isTTY && process.stderr.isTTY;
  if (!(hasTerminal ? await confirm(`${need} Run \`${command}\`?`) : isRoot)) {
    throw new UsageError(`${need} Install it with: ${command}`);
  }

  process.stderr.write(`${need} Running: ${command}\n`);
  const { failed, all } = await execa(command, {
    shell: true,
    all: true,
    reject: false,
    stdin: hasTerminal ? "inherit" : "ignore",
    env: { DEBIAN_FRONTEND: "noninteractive" },
  });
  if (failed) throw new UsageError(`${need} \`${command}\` failed:\n${all.slice(-2000)}`);
}
