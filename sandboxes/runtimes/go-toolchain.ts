import semver from "semver";
import { runWithNetwork } from "../setup.ts";
import { installFromConda } from "./conda.ts";
import type { InstallRequest } from "./runtime.ts";

const BOOTSTRAP = "/tmp/bootstrap";

// Go refuses to download a toolchain that it cannot verify against the checksum database.
const PRELUDE = `export PATH=${BOOTSTRAP}/go/bin:$PATH GOMODCACHE=$HOME/modules GOTOOLCHAIN=local
  [[ \${GOSUMDB:-} != off ]] || unset GOSUMDB`;

/** Any Go can fetch and verify any other through the host's module proxy, so conda-forge's fetches the official one. */
export async function installGoToolchain(request: InstallRequest): Promise<string> {
  const { sandbox, directory, range } = request;
  const runGo = (script: string) => runWithNetwork(sandbox, `${PRELUDE}\n${script}`, ["go"]);
  await installFromConda(
    { ...request, directory: BOOTSTRAP, range: ">=1.21" },
    { name: "go", onlyPackages: /^go$/ },
  );
  // Releases before 1.21 are not published as modules.
  const version =
    semver.valid(range) ?? semver.maxSatisfying((await runGo("go list -m -versions go")).split(/\s+/), range);
  if (!version) throw new Error(`No release of Go from 1.21 on is in the range ${range}.`);
  await runGo(
    `root=$(GOTOOLCHAIN=go${version} go env GOROOT) && cp -R "$root/." ${directory} && rm -r ${BOOTSTRAP}`,
  );
  return version;
}
