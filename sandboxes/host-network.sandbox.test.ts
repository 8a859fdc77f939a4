import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { describe, expect, onTestFinished, test } from "vitest";
import { readTree } from "../src/base/tree.ts";
import { BACKENDS, bench, createCacheHome, scratchFolder } from "../test/rig/bench.ts";
import { findEngine } from "./docker-engine.ts";
import { REGISTRY_NAMES } from "./host-network.ts";

const SECRET = `canary${randomBytes(12).toString("hex")}`;
const CERTIFICATE = "-----BEGIN CERTIFICATE-----\nY29tcGFueQ==\n-----END CERTIFICATE-----\n";

/** A host whose every tool has a login for `address`, kept in the tool's own file. */
function hostUsing(address: string) {
  const home = scratchFolder({
    npmrc: `registry=http://${address}/npm/\r\n//${address}/npm/:_authToken=\${NPM_TOKEN}\r\nprefix=/host/only\r\n`,
    goenv: `GOPROXY=http://${address}/go\nGOSUMDB=off\nGOFLAGS=-host-only\n`,
    "pip.conf": `[global]\nindex-url = http://me:${SECRET}@${address}/pip\nrequire-hashes = true\n`,
    "config.toml": `[build]\nrustc = "/host/only"\n[source.crates-io]\nreplace-with = "company"
      [registries.company]\nindex = "sparse+http://${address}/cargo/"\n`,
    "credentials.toml": `[registries.company]\ntoken = "${SECRET}"\n`,
    "company.pem": CERTIFICATE,
  });
  const inherited = Object.keys(process.env).filter((name) =>
    /^(npm_config_|pip_|go|cargo_)|_proxy$/i.test(name),
  );
  return {
    ...Object.fromEntries(inherited.map((name) => [name, undefined])),
    NPM_TOKEN: SECRET,
    npm_config_userconfig: join(home, "npmrc"),
    GOENV: join(home, "goenv"),
    PIP_CONFIG_FILE: join(home, "pip.conf"),
    CARGO_HOME: home,
    NODE_EXTRA_CA_CERTS: join(home, "company.pem"),
    HTTPS_PROXY: `http://me:${SECRET}@${address}`,
  };
}

/** Builds a toolchain of the test's own, and gives all that the back end kept of it. */
async function setUp(
  sandbox: string,
  script: string,
  { address = "registry.invalid", fields = { registries: REGISTRY_NAMES } } = {},
) {
  const name = `tiny${randomBytes(4).toString("hex")}`;
  const cwd = scratchFolder({
    [`${name}/Dockerfile`]: `FROM debian:trixie-slim\nRUN test -n "$https_proxy" && echo ${name}\n`,
    [`${name}/setup.sh`]: script,
    [`${name}/toolchain.ts`]: `export default { version: "echo 1", host: { locate: "true" }, ...${JSON.stringify(fields)},
      build: "true", test: "true", parseReport: "junit", addCanaries: () => [], testFiles: ["test"] };`,
  });
  const cache = createCacheHome();
  const env = { ...hostUsing(address), XDG_CACHE_HOME: cache };
  const result = await bench(["setup", name, "--sandbox", sandbox], { cwd, env });
  if (sandbox !== "docker") {
    const kept = [...readTree(cache)].filter(
      ([path]) => path.includes(`toolchains/${name}-`) || path.includes("toolchains/draft_"),
    );
    return { ...result, kept: Buffer.concat(kept.map(([, { bytes }]) => bytes)) };
  }
  const { docker } = await findEngine();
  const images = await docker.listImages({ filters: { reference: [`bench-${name}-toolchain`] } });
  const tags = images.flatMap(({ RepoTags }) => RepoTags ?? []).sort((a) => (a.includes(":base-") ? 1 : -1));
  onTestFinished(async () => {
    for (const tag of tags) await docker.getImage(tag).remove();
  });
  const built = tags.find((tag) => !tag.includes(":base-"));
  // The export holds every layer, with the image's configuration and history.
  return { ...result, kept: built ? await buffer(await docker.getImage(built).get()) : Buffer.alloc(0) };
}

describe.each(BACKENDS)("%s", (sandbox) => {
  test("set-up sees the host's proxy, certificates and logins, and what it builds keeps no credential", async () => {
    const { exitCode, stderr, kept } = await setUp(
      sandbox,
      `for setting in "$https_proxy" "$PIP_INDEX_URL" "$(<~/.npmrc)" "$(<~/.cargo/credentials.toml)"; do
        grep -Eq 'canary[0-9a-f]{24}' <<<"$setting"
      done
      grep -q Y29tcGFueQ== "$SSL_CERT_FILE"
      echo "fetched from $GOPROXY" >/opt/bench/proof`,
    );
    expect(exitCode, stderr).toBe(0);
    expect(kept.includes("fetched from http://registry.invalid/go")).toBe(true);
    expect(kept.includes(SECRET)).toBe(false);
  });

  test("a set-up that calls npm alone sees no login of Cargo's or pip's", async () => {
    const script =
      "false && npm ci\ngrep -rlE 'canary[0-9a-f]{24}' ~; env | grep -ciE '^(pip|cargo)_.*canary'";
    const { stderr } = await setUp(sandbox, script, { fields: {} });
    expect(stderr).toMatch(/exit code 1:\n\/tmp\/home\/\.npmrc\n0$/m);
  });

  test("a set-up that stores a credential is refused, and nothing is kept", async () => {
    const { exitCode, stderr, kept } = await setUp(sandbox, 'echo "$PIP_INDEX_URL" >/opt/bench/origin');
    expect(stderr).toContain("left a registry or proxy credential in /opt/bench/origin");
    expect([exitCode, kept.length]).toEqual([2, 0]);
  });

  test("a failed set-up shows its output without the credentials in it", async () => {
    const { exitCode, stderr } = await setUp(sandbox, 'cat ~/.npmrc; echo "$https_proxy"; false');
    expect([exitCode, stderr.includes("_authToken=***"), stderr.includes(SECRET)]).toEqual([2, true, false]);
  });
});

// One sandbox can hold all four of the host's own clients only on bubblewrap.
test.each(BACKENDS.filter((name) => name === "bubblewrap"))(
  "on %s, npm, Go, cargo and pip each ask the registry that the host names",
  async (sandbox) => {
    const asked = new Map<string, string | undefined>();
    const registry = createServer(({ url = "", headers }, response) => {
      asked.set(url.split("/")[1] ?? "", headers.authorization);
      response.writeHead(404).end();
    }).listen(0, "127.0.0.1");
    onTestFinished(() => void registry.close());
    await once(registry, "listening");

    const { exitCode, stderr } = await setUp(
      sandbox,
      `unset https_proxy HTTPS_PROXY
      npm view absent || true
      go mod download example.com/absent@v1.0.0 || true
      cargo init --quiet --vcs none --name app && echo 'absent = "1"' >>Cargo.toml && cargo fetch || true
      python3 -m venv venv && venv/bin/pip download absent || true`,
      {
        address: `127.0.0.1:${registry.address().port}`,
        fields: { runtimes: { go: "*", node: "*", python: "*", rust: "*" } },
      },
    );
    expect(exitCode, stderr).toBe(0);
    expect(Object.fromEntries(asked)).toStrictEqual({
      npm: `Bearer ${SECRET}`,
      go: undefined,
      cargo: undefined,
      pip: `Basic ${btoa(`me:${SECRET}`)}`,
    });
  },
);
