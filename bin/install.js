// Runs before node_modules exists, so it may import nothing but Node itself.
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";

const readPackages = (file) => (existsSync(file) ? JSON.parse(readFileSync(file, "utf8")).packages : {});
const installed = readPackages("node_modules/.package-lock.json");
const isCurrent = Object.entries(readPackages("package-lock.json")).every(
  ([path, wanted]) => path === "" || wanted.optional || installed[path]?.version === wanted.version,
);

if (!isCurrent) {
  console.error("Installing npm packages…");
  const { status } = spawnSync(
    "npm",
    ["ci", "--include=dev", "--ignore-scripts", "--no-audit", "--no-fund"],
    {
      stdio: ["ignore", 2, 2],
    },
  );
  if (status !== 0) {
    console.error("The packages could not be installed. Put right what npm reports above, then try again.");
    process.exit(2);
  }
}
