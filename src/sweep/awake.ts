import { execa } from "execa";

const INHIBITORS: Partial<Record<NodeJS.Platform, [string, ...string[]]>> = {
  darwin: ["caffeinate", "-i", "-s"],
  linux: ["systemd-inhibit", "--what=idle:sleep", "--who=bench", "--why=A sweep is running"],
};

/** Keeps the machine from sleeping, and returns the way to let go. */
export function keepAwake(log: (line: string) => void): () => Promise<void> {
  const [program, ...args] = INHIBITORS[process.platform] ?? [];
  if (!program) return async () => {};
  // `cat` ends with its input, so the hold ends with this process even if that is killed.
  const hold = execa(program, [...args, "cat"], { reject: false, detached: true });
  let isWanted = true;
  void hold.then(({ stderr, code }) => {
    const why = code === "ENOENT" ? "is not installed" : `said: ${stderr.trim() || "nothing"}`;
    if (isWanted)
      log(`Cannot keep this machine awake (${program} ${why}). If it sleeps when idle, switch that off.`);
  });
  return async () => {
    isWanted = false;
    hold.stdin.end();
  };
}
