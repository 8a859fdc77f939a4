import { readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { rootCertificates } from "node:tls";
import picomatch from "picomatch";
import { type Tree, textFile } from "../src/base/tree.ts";
import { baseEnvironment } from "./sandbox.ts";

type Variables = Record<string, string>;

export const REGISTRY_NAMES = ["cargo", "go", "npm", "pip"] as const;
export type RegistryName = (typeof REGISTRY_NAMES)[number];

const PROXY = /^(https?|no)_proxy$/i;
const GO = /^GO(PROXY|NOPROXY|SUMDB|NOSUMDB|PRIVATE|INSECURE)$/;
const PIP = /^PIP_(INDEX_URL|EXTRA_INDEX_URL|TRUSTED_HOST|PROXY|(DEFAULT_)?TIMEOUT)$/;
const CARGO = /^CARGO_(REGISTR(Y|IES)_\w+|HTTP_(PROXY|TIMEOUT|MULTIPLEXING)|NET_RETRY)$/;
const NPM_KEY =
  "(@[^:]+:)?registry|(//.*:)?(_auth|_authToken|_password|username)|(https.|no)?proxy|strict.ssl";
const YARN_KEY =
  /^(npm(RegistryServer|Scopes|Registries|AuthToken|AuthIdent|AlwaysAuth)|unsafeHttpWhitelist):/;
const GIT_TABLE = /^\s*\[url\s+"https?:/;
const CARGO_TABLE = /^\s*\[\s*(source|registry|registries|http)\s*[.\]]/;

/** Each tool has a variable of its own for the certificates that it trusts. */
const CA_VARIABLES = [
  "SSL_CERT_FILE",
  "NODE_EXTRA_CA_CERTS",
  "CURL_CA_BUNDLE",
  "REQUESTS_CA_BUNDLE",
  "GIT_SSL_CAINFO",
  "PIP_CERT",
  "CARGO_HTTP_CAINFO",
  "npm_config_cafile",
];
const SYSTEM_BUNDLES = ["/etc/ssl/certs/ca-certificates.crt", "/etc/pki/tls/certs/ca-bundle.crt"];

/** A file that is missing or unreadable sets nothing. */
function read(file: string | undefined): string {
  try {
    return file ? readFileSync(file, "utf8").replace(/^\ufeff|\r/g, "") : "";
  } catch {
    return "";
  }
}

/** The `key = value` lines of an INI-like file, where an indented line continues the value above. */
function settingsIn(text: string): Variables {
  const lines = text.matchAll(/^[ \t]*([^\s=#;[]+)[ \t]*=(.*(?:\n[ \t]+[^\s=#;]+$)*)/gm);
  return Object.fromEntries(
    [...lines].map(([, key, value = ""]) => [
      key,
      value
        .trim()
        .replace(/\s+/g, " ")
        .replace(/^(["'])(.*)\1$/, "$2"),
    ]),
  );
}

function tablesIn(text: string, heading: RegExp): string {
  const tables = text.split(/^(?=[ \t]*\[[^\n=,]+\][ \t]*(?:#.*)?$)/m);
  return tables.filter((table) => heading.test(table)).join("");
}

const expand = (text: string) =>
  text.replace(/\$\{(\w+)(?:\?|:?-([^}]*))?\}/g, (_, name, fallback = "") => process.env[name] ?? fallback);

/** Only the logins for the hosts in these lists of URLs and patterns, since install scripts can read them. */
function loginsFor(netrc: string, lists: string[]): string {
  const hosts = lists
    .flatMap((list) => list.split(/[,|\s]/))
    .flatMap((entry) => {
      return /^(?:\w+:\/\/)?(?:[^/@]*@)?([^/:]+)/.exec(entry)?.[1] ?? [];
    });
  const entries = netrc
    .replace(/^\s*#.*/gm, "")
    .matchAll(/\bmachine\s+([^\s:]+)\S*(?:\s+(?:login|password)\s+\S+)+/g);
  return [...entries]
    .flatMap(([entry, host = ""]) => (picomatch.isMatch(host, hosts) ? `${entry}\n` : []))
    .join("");
}

function pick(variables: NodeJS.ProcessEnv, pattern: RegExp): Variables {
  const entries = Object.entries(variables).filter(([name, value]) => value && pattern.test(name));
  return Object.fromEntries(entries) as Variables;
}

/** The tools' own configuration, from the places where they look for it. */
function readHostConfig() {
  const { env } = process;
  const home = (path: string) => join(homedir(), path);
  const folders = [home("Library/Application Support"), env.XDG_CONFIG_HOME || home(".config")];
  const inConfig = (path: string) => folders.map((folder) => join(folder, path));
  const merged = (files: (string | undefined)[]) => settingsIn(files.map(read).join("\n"));
  const pip = merged([
    "/etc/pip.conf",
    home(".pip/pip.conf"),
    ...inConfig("pip/pip.conf"),
    env.PIP_CONFIG_FILE,
  ]);
  const npmrc = read(env.npm_config_userconfig || env.NPM_CONFIG_USERCONFIG || home(".npmrc"));
  const inCargo = (name: string) => join(env.CARGO_HOME || home(".cargo"), name);
  const git = env.GIT_CONFIG_GLOBAL
    ? [env.GIT_CONFIG_GLOBAL]
    : [...inConfig("git/config"), home(".gitconfig")];
  const cargo = (name: string) => read(inCargo(name)) || read(inCargo(`${name}.toml`));
  return {
    go: merged(env.GOENV ? [env.GOENV] : inConfig("go/env")),
    pip: Object.fromEntries(
      Object.entries(pip).map(([key, value]) => [`PIP_${key.toUpperCase().replaceAll("-", "_")}`, value]),
    ),
    npm: settingsIn(expand(npmrc)),
    yarn: expand(read(home(".yarnrc.yml")))
      .split(/^(?=\w)/m)
      .filter((setting) => YARN_KEY.test(setting))
      .join(""),
    netrc: read(env.NETRC || home(".netrc")),
    git: tablesIn(git.map(read).join("\n"), GIT_TABLE),
    cargo: tablesIn(cargo("config"), CARGO_TABLE),
    cargoCredentials: cargo("credentials"),
  };
}

/** Everything that any tool on the host trusts, since a bundle may hold only a company's own certificate. */
export function readCertificateBundle(): string {
  const { npm, pip, cargo } = readHostConfig();
  const configured = [npm.cafile, pip.PIP_CERT, settingsIn(cargo).cainfo];
  const named = [...CA_VARIABLES, "NPM_CONFIG_CAFILE"].map((name) => process.env[name]);
  const text = [...new Set([...named, ...configured, ...SYSTEM_BUNDLES])].map(read).join("\n");
  const found = text.match(/-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----/g) ?? [];
  return `${[...new Set([...found, ...rootCertificates])].join("\n")}\n`;
}

/** Logins in URLs, and tokens long enough not to turn up by chance. */
function credentialsIn(settings: string): string[] {
  const logins = settings.matchAll(/\/\/([^\s/@"']{8,}@)/g);
  const tokens = settings.matchAll(
    /(?:(?:token|_auth|_password)\s*=|npmAuth\w+:|\spassword\s)\s*["']?(?:Bearer |Basic )?([^\s"']{16,})/gi,
  );
  return [...new Set([...logins, ...tokens].map(([, secret]) => secret as string))];
}

/** Removes each URL's login, and the token that conda puts in a URL's path. */
export function redactUrls(text: string): string {
  return text.replace(/\/\/[^\s/]+@/g, "//").replace(/(:\/\/\S*?\/t\/)[\w-]{16,}/g, "$1***");
}

/** In both letter cases, as tools differ. Docker keeps build arguments with these names out of an image's history. */
export function proxyVariables(): Variables {
  const given = pick(process.env, PROXY);
  const spellings = Object.entries(given).flatMap(([name, value]) => [
    [name.toLowerCase(), value],
    [name.toUpperCase(), value],
  ]);
  return { ...Object.fromEntries(spellings), ...given };
}

const formatAssignments = (settings: Variables) =>
  Object.entries(settings)
    .map(([key, value]) => `${key}=${value}\n`)
    .join("");

/** The variables of each registry's clients, and their files in the home directory. */
function readRegistrySettings(): Record<RegistryName, { env: Variables; files: Variables }> {
  const { go, pip, npm, yarn, netrc, git, cargo, cargoCredentials } = readHostConfig();
  const goEnv = pick({ ...go, ...pick(process.env, GO) }, GO);
  const pipEnv = pick({ ...pip, ...pick(process.env, PIP) }, PIP);
  return {
    cargo: {
      env: pick(process.env, CARGO),
      files: { ".cargo/config.toml": cargo, ".cargo/credentials.toml": cargoCredentials },
    },
    // Go fetches private modules from their repositories.
    go: { env: goEnv, files: { ".netrc": loginsFor(netrc, Object.values(goEnv)), ".gitconfig": git } },
    npm: {
      env: pick(pick(process.env, /^\w+$/), new RegExp(`^npm_config_(${NPM_KEY})$`, "i")),
      files: {
        ".npmrc": formatAssignments(pick(npm, new RegExp(`^(${NPM_KEY})$`, "i"))),
        ".yarnrc.yml": yarn,
      },
    },
    pip: { env: pipEnv, files: { ".netrc": loginsFor(netrc, Object.values(pipEnv)) } },
  };
}

/**
 * What lets a set-up reach `registries` as the host does: variables, and files for the home directory.
 * Install scripts can read them, so no other registry's login is included. Nor are settings such as a cache
 * directory or compiler flags, which would change what is built.
 */
export function readNetworkSettings(registries: RegistryName[]): {
  env: Variables;
  home: Tree;
  credentials: string[];
} {
  const settings = readRegistrySettings();
  const env = proxyVariables();
  const files: Variables = {};
  for (const name of registries) {
    Object.assign(env, settings[name].env);
    for (const [path, text] of Object.entries(settings[name].files)) files[path] = (files[path] ?? "") + text;
  }
  return {
    env: {
      ...env,
      ...Object.fromEntries(CA_VARIABLES.map((name) => [name, `${baseEnvironment().HOME}/ca.pem`])),
    },
    home: new Map(
      Object.entries({ ...files, "ca.pem": readCertificateBundle() }).flatMap(([path, text]) =>
        text ? [[path, textFile(text)]] : [],
      ),
    ),
    credentials: credentialsIn([formatAssignments(env), ...Object.values(files)].join("\n")),
  };
}
