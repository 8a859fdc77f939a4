import { isDistinctive, SECRET_NAME } from "./detect.ts";

const matchPathEnd = (...patterns: string[]) => new RegExp(`(?:^|/)(?:${patterns.join("|")})$`, "i");

/** Files whose purpose is to hold credentials, and backups of them. */
const CREDENTIAL_FILE = matchPathEnd(
  String.raw`\.env(?:rc)?(?:[._-][^/]*)?|[^/]+\.env|\.flaskenv|\.dev\.vars`,
  String.raw`[._]netrc|\.(?:pypirc|git-credentials|pgpass|htpasswd|s3cfg|boto|dockercfg|vault-token|terraformrc|my\.cnf)`,
  String.raw`\.(?:ssh|gnupg|aws|azure|kube|config/gcloud)/.+|\.docker/config\.json|\.config/gh/hosts\.yml`,
  String.raw`\.(?:cargo|gem|ivy2|sbt)/\.?credentials(?:\.toml)?|settings-security\.xml|master\.key`,
  String.raw`kubeconfig(?:\.ya?ml)?|[^/]+\.kubeconfig|id_(?:rsa|dsa|ecdsa|ed25519)(?:[_-][^/.]+)?`,
  String.raw`(?:application_default_)?credentials\.(?:json|toml|ya?ml|tfrc\.json)|\.?secrets\.(?:json|toml|ya?ml)`,
  String.raw`[^/]*\.(?:p12|pfx|jks|keystore|ppk|kdbx|tfstate(?:\.\d+)?|tfvars(?:\.json)?)`,
);
const BACKUP_SUFFIX = /(?:\.(?:bak|backup|old|orig)|~)$/i;
const EXAMPLE_OR_SOURCE =
  /[._-](?:example|sample|template|tmpl|dist|schema)(?:\.\w+)?$|(?:^|\/)(?:example|sample|template)\.env$|\.(?:[cm]?[jt]sx?|py|go|rs|md|pub)$/i;

/** Tools' settings, which hold a login only sometimes. */
const SETTINGS_FILE = matchPathEnd(
  String.raw`\.npmrc|\.yarnrc(?:\.yml)?|\.?bunfig\.toml|\.cargo/config(?:\.toml)?|pip\.(?:conf|ini)|\.condarc`,
  String.raw`(?:gradle|local|keystore|key)\.properties|settings\.xml|nuget\.config|auth\.json`,
);
const LOGIN_SETTING = new RegExp(
  String.raw`(?:${SECRET_NAME}|AuthIdent)(?:["']?[ \t]{0,9}[:=>]|["']? (?=")|" value=)[ \t]{0,40}["']?([^\r\n"'<]*)`,
  "i",
);

/** In a credential file, a looser name is enough: PW, STRIPE_KEY or API_KEY_PROD, but not KEY_FILE. */
const CREDENTIAL_VARIABLE =
  /(?<![A-Z])(?<!PUBLIC_)(?:KEY|PASS|PWD?|PASSWORD|SECRET|TOKEN)(?:_(?:PROD|PRODUCTION|STAGING|DEV|LIVE|TEST|\d))?=["']?([^\s"']+)/;

/** A Kubernetes Secret, a kubeconfig, or a Google service account's key, under any name. */
const CREDENTIAL_DOCUMENTS = [
  [/^kind: ["']?Secret["']?\r?$/m, /^(?:stringData|data):/m],
  [/^kind: ["']?Config["']?\r?$/m, /^users:/m],
  [/"type": ?"service_account"/, /"private_key": ?"-/],
];

export function isCredentialPath(path: string): boolean {
  const original = path.replace(BACKUP_SUFFIX, "");
  return CREDENTIAL_FILE.test(original) && !EXAMPLE_OR_SOURCE.test(original);
}

export const isSettingsPath = (path: string) => SETTINGS_FILE.test(path.replace(BACKUP_SUFFIX, ""));

/** Whether the whole file is withheld, rather than redacted. `text` is its decoded content. */
export function isCredentialFile(path: string, text: string): boolean {
  if (isCredentialPath(path)) return true;
  // A reference to a variable, such as ${NPM_TOKEN}, is no login.
  const hasLogin = (line: string) =>
    LOGIN_SETTING.test(line) && !/\$\{\w[\w.]*-?\}|[=:] ?["']?\$\w+["']?\s?$/.test(line);
  if (isSettingsPath(path)) return text.split(/[\r\n]/).some(hasLogin);
  // A DER key starts with a long ASN.1 sequence, or a short one that holds a version number.
  if (/\.(?:key|der|p8|pk8)$/i.test(path) && /^0(?:\x82..|\x81?.)\cB\cA/s.test(text)) return true;
  const isData = /\.(?:ya?ml|json|conf)$|(?:^|\/)[^./]+$/i.test(path);
  return isData && CREDENTIAL_DOCUMENTS.some((markers) => markers.every((marker) => marker.test(text)));
}

/** The passwords and keys that a credential file sets, to be redacted wherever else they occur. */
export function listCredentialValues(text: string): string[] {
  return text
    .split(/[\r\n]/)
    .flatMap(
      (line) =>
        (LOGIN_SETTING.exec(line) ??
          CREDENTIAL_VARIABLE.exec(line) ??
          /\bpassword (\S+)/.exec(line))?.[1]?.trim() ?? [],
    )
    .filter(isDistinctive);
}

/** `text` is a settings file. The indented lines after a login setting continue its value. */
export function removeLoginSettings(text: string): string {
  let loginIndent = Number.POSITIVE_INFINITY;
  const lines = text.split("\n").filter((line) => {
    const indent = line.search(/\S/);
    if (indent > loginIndent) return false;
    const isLogin = LOGIN_SETTING.test(line);
    loginIndent = isLogin ? indent : Number.POSITIVE_INFINITY;
    return !isLogin;
  });
  return lines.join("\n");
}
