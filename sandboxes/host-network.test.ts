import { afterEach, expect, test, vi } from "vitest";
import { scratchFolder } from "../test/rig/bench.ts";
import { REGISTRY_NAMES, readNetworkSettings } from "./host-network.ts";

afterEach(() => vi.unstubAllEnvs());

function onHost(files: Record<string, string>, variables: Record<string, string> = {}) {
  const home = scratchFolder(files);
  for (const name of Object.keys(process.env)) {
    if (/^(npm_config_|pip_|go|cargo_|xdg_)|_proxy$/i.test(name)) vi.stubEnv(name, undefined);
  }
  for (const [name, value] of Object.entries({ HOME: home, ...variables })) vi.stubEnv(name, value);
  const settings = readNetworkSettings([...REGISTRY_NAMES]);
  return { ...settings, file: (path: string) => settings.home.get(path)?.bytes.toString() };
}

test("only registry settings travel from the tools' files, so the host cannot change what is built", () => {
  const { env, file } = onHost({
    ".npmrc": "\ufeff; mine\r\nprefix=/opt\r\n@team:registry = https://npm.test/\r\nomit=optional\r\n",
    ".config/go/env": "GOPROXY=https://go.test\nGOFLAGS=-race\n",
    ".config/pip/pip.conf": "[global]\nuser = true\nextra-index-url =\n  https://a.test\n  https://b.test\n",
    ".cargo/config.toml":
      '[build]\njobs = 1\n[source.crates-io] # ours\nreplace-with = "m"\n[alias]\nb = "build"\n',
  });
  expect(file(".npmrc")).toBe("@team:registry=https://npm.test/\n");
  expect(file(".cargo/config.toml")).toBe('[source.crates-io] # ours\nreplace-with = "m"\n');
  expect(env).toMatchObject({
    GOPROXY: "https://go.test",
    PIP_EXTRA_INDEX_URL: "https://a.test https://b.test",
  });
  expect([env.GOFLAGS, env.PIP_USER]).toEqual([undefined, undefined]);
});

test("a variable beats the tool's file, a proxy gets both spellings, and other variables stay behind", () => {
  const { env } = onHost(
    { ".config/go/env": "GOPROXY=https://file.test\n" },
    {
      GOPROXY: "https://env.test",
      HTTP_PROXY: "http://proxy.test",
      npm_config_registry: "https://npm.test",
      npm_config_cache: "/c",
      API_KEY: "key",
    },
  );
  expect(env).toMatchObject({
    GOPROXY: "https://env.test",
    http_proxy: "http://proxy.test",
    npm_config_registry: "https://npm.test",
  });
  expect([env.API_KEY, env.npm_config_cache]).toEqual([undefined, undefined]);
});

test("a company's certificate is added to the public ones, without the key that was stored beside it", () => {
  const certificate = "-----BEGIN CERTIFICATE-----\nY29tcGFueQ==\n-----END CERTIFICATE-----";
  const folder = scratchFolder({
    "own.pem": `-----BEGIN PRIVATE KEY-----\nc2VjcmV0\n-----END PRIVATE KEY-----\n${certificate}`,
  });
  const bundle = onHost({ ".npmrc": `cafile=${folder}/own.pem\n` }).file("ca.pem") ?? "";
  expect([bundle.includes(certificate), bundle.includes("PRIVATE")]).toEqual([true, false]);
  expect(bundle.split("BEGIN CERTIFICATE").length).toBeGreaterThan(50);
});

test("a login in .netrc or git's configuration travels only if the toolchain's own tool needs it", () => {
  const login = (host: string) => `machine ${host}\n  login me\n  password secret-of-${host}\n`;
  const rewrite = '[url "https://me:token-of-git@git.corp.test/"]\n  insteadOf = https://git.corp.test/\n';
  onHost(
    {
      ".netrc": `${["git.corp.test", "pip.test", "bank.test"].map(login).join("")}default login me password any\n`,
      ".gitconfig": `[user]\n  name = Me\n${rewrite}[credential]\n  helper = store\n`,
    },
    { GOPRIVATE: "*.corp.test/team", PIP_INDEX_URL: "https://pip.test:8443/simple" },
  );
  const forPip = readNetworkSettings(["pip"]).home;
  expect([forPip.get(".netrc")?.bytes.toString(), forPip.has(".gitconfig")]).toEqual([
    login("pip.test"),
    false,
  ]);

  const { home, credentials } = readNetworkSettings(["go", "pip"]);
  expect(home.get(".netrc")?.bytes.toString()).toBe(login("git.corp.test") + login("pip.test"));
  expect(home.get(".gitconfig")?.bytes.toString()).toBe(rewrite);
  expect(credentials).toEqual(["me:token-of-git@", "secret-of-git.corp.test", "secret-of-pip.test"]);
});

test("Yarn's registries travel, with the variables in them filled in", () => {
  const scopes = (token: string) => `npmScopes:\n  team:\n    npmAuthToken: "${token}"\n`;
  const { file, credentials } = onHost(
    { ".yarnrc.yml": `globalFolder: /host\n${scopes("$".concat("{TOKEN:-none}"))}enableTelemetry: false\n` },
    { TOKEN: "sixteen-letters-long" },
  );
  expect([file(".yarnrc.yml"), credentials]).toEqual([
    scopes("sixteen-letters-long"),
    ["sixteen-letters-long"],
  ]);
});

test.each(REGISTRY_NAMES)("a set-up for %s gets no other registry's login", (registry) => {
  onHost(
    {
      ".npmrc": "//npm.test/:_authToken=login-npm\n",
      ".yarnrc.yml": "npmAuthToken: login-npm\n",
      ".cargo/credentials.toml": '[registry]\ntoken = "login-cargo"\n',
      ".cargo/config.toml": '[registries.own]\ntoken = "login-cargo"\n',
      ".netrc": "machine go.test login me password login-go\nmachine pip.test login me password login-pip\n",
      ".gitconfig": '[url "https://me:login-go@go.test/"]\n  insteadOf = https://go.test/\n',
    },
    {
      CARGO_REGISTRY_TOKEN: "login-cargo",
      GOPROXY: "https://me:login-go@go.test",
      npm_config__authToken: "login-npm",
      PIP_INDEX_URL: "https://me:login-pip@pip.test",
    },
  );
  const { env, home } = readNetworkSettings([registry]);
  const text = [...Object.values(env), ...[...home.values()].map(({ bytes }) => bytes)].join("\n");
  expect(new Set(text.match(/login-\w+/g))).toEqual(new Set([`login-${registry}`]));
});
