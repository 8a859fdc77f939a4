import { once } from "node:events";
import { createServer } from "node:http";
import { afterEach, expect, onTestFinished, test, vi } from "vitest";
import { sha256 } from "../../src/base/hash.ts";
import { solveCondaSpecs } from "./conda-solver.ts";
import { download } from "./download.ts";

const ARCHIVE = Buffer.from("the bytes of a package");
const CHANNEL_PATH = "/t/token-0123456789/conda-forge";
const signal = new AbortController().signal;
const solve = () => solveCondaSpecs(["tool >=1"], { architecture: "x86_64", glibcVersion: "2.36" }, signal);

afterEach(() => void vi.unstubAllEnvs());

/** A channel with one package, which needs the login `user:p@ss`. Sets CONDA_CHANNEL_ALIAS. */
async function startMirror() {
  const record = { name: "tool", version: "1.2", build: "0", build_number: 0, sha256: sha256(ARCHIVE) };
  const files = {
    [`${CHANNEL_PATH}/noarch/repodata.json`]: "{}",
    [`${CHANNEL_PATH}/linux-64/repodata.json`]: JSON.stringify({
      "packages.conda": { "tool-1.2-0.conda": { ...record, subdir: "linux-64" } },
    }),
    [`${CHANNEL_PATH}/linux-64/tool-1.2-0.conda`]: ARCHIVE,
  };
  const server = createServer(({ url, headers }, response) => {
    if (headers.authorization !== `Basic ${btoa("user:p@ss")}`) response.writeHead(401).end();
    else response.writeHead(url in files ? 200 : 404).end(files[url]);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  const host = `127.0.0.1:${server.address().port}`;
  vi.stubEnv("no_proxy", "127.0.0.1");
  vi.stubEnv("CONDA_CHANNEL_ALIAS", `http://user:p%40ss@${host}/t/token-0123456789/`);
  return { server, host };
}

test("the login in a mirror's URL is sent for its index and its packages", async () => {
  await startMirror();
  const [{ url, sha256: expectedSha256 }] = await solve();
  expect(await download(url, { signal, expectedSha256 })).toEqual(ARCHIVE);
});

test("a mirror that does not answer is named with the cause, and without its login or token", async () => {
  const { server, host } = await startMirror();
  await once(server.close(), "close");
  const expected = new RegExp(`^Cannot download http://${host}/t/\\*\\*\\*/\\S+: connect ECONNREFUSED`);
  await expect(solve()).rejects.toThrow(expected);
  await expect(download(`${process.env.CONDA_CHANNEL_ALIAS}file`, { signal })).rejects.toThrow(expected);
});

test("a mirror with no scheme is refused by its variable's name", async () => {
  vi.stubEnv("CONDA_CHANNEL_ALIAS", "mirror.invalid/conda");
  await expect(solve()).rejects.toThrow("CONDA_CHANNEL_ALIAS must be a URL");
});
