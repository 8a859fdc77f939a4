import { writeFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { execa } from "execa";
import { withFile } from "tmp-promise";
import { z } from "zod";
import { readCertificateBundle, redactUrls } from "../host-network.ts";
import { readMirrorUrl, splitLogin } from "./mirror.ts";
import type { Platform } from "./platform.ts";

const packagesSchema = z.array(
  z.object({ packageName: z.string(), version: z.string(), url: z.string(), sha256: z.string() }),
);

// The solver sends no login, and reports a failed request with neither its URL nor its cause.
const SOLVER_SCRIPT = `const { request, channel, headers } = JSON.parse(require("node:fs").readFileSync(0, "utf8"));
const plainFetch = globalThis.fetch;
let fetchError;
globalThis.fetch = (outgoing) => {
  if (outgoing.url.startsWith(channel)) for (const name in headers) outgoing.headers.set(name, headers[name]);
  return plainFetch(outgoing).catch((error) => {
    fetchError ??= "Cannot download " + outgoing.url + ": " + (error.cause?.message || error.cause?.code || error);
    throw error;
  });
};
require(process.argv[1]).simpleSolve(...request).then(
  (packages) => console.log(JSON.stringify(packages.map(
    ({ packageName, version, url, sha256 }) => ({ packageName, version, url, sha256 })))),
  (error) => { console.error(fetchError ?? String(error)); process.exitCode = 1; })`;

/** The solver takes the system's properties as packages that are installed already. */
function describeVirtualPackage([packageName, version]: [string, string]) {
  const filename = `${packageName}.conda`;
  return { packageName, version, filename, url: `file:///${filename}`, build: "0", depends: [] };
}

/**
 * The conda-forge packages that satisfy `specs`. The solver runs in a child process because it uses the global
 * `fetch`, whose proxy and certificates can be set only for a whole process.
 */
export async function solveCondaSpecs(specs: string[], platform: Platform, signal: AbortSignal) {
  const mirror = readMirrorUrl("CONDA_CHANNEL_ALIAS");
  // The solver resolves a bare channel name to the public server.
  const channelWithLogin = mirror ? `${mirror}/conda-forge/` : "conda-forge";
  const { url: channel, headers } = mirror
    ? splitLogin(channelWithLogin)
    : { url: channelWithLogin, headers: {} };
  const subdir = platform.architecture === "x86_64" ? "linux-64" : "linux-aarch64";
  const system = { __glibc: platform.glibcVersion, __linux: "5.14", __unix: "0" };
  const request = [specs, [channel], [subdir, "noarch"], Object.entries(system).map(describeVirtualPackage)];
  const solverPath = createRequire(import.meta.url).resolve("@conda-org/rattler");
  const { failed, stdout, stderr } = await withFile(async ({ path }) => {
    await writeFile(path, readCertificateBundle());
    return execa(process.execPath, ["--no-warnings", "-e", SOLVER_SCRIPT, solverPath], {
      // Any user can read a process's arguments.
      input: JSON.stringify({ request, channel, headers }),
      env: { NODE_USE_ENV_PROXY: "1", NODE_EXTRA_CA_CERTS: path },
      cancelSignal: signal,
      reject: false,
    });
  });
  if (failed) throw new Error(redactUrls(stderr).slice(0, 1000));
  const solved = z.array(z.looseObject({ packageName: z.string() })).parse(JSON.parse(stdout));
  return packagesSchema
    .parse(solved.filter(({ packageName }) => !(packageName in system)))
    .map((record) => ({ ...record, url: record.url.replace(channel, () => channelWithLogin) }));
}
