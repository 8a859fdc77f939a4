import { unescape as unescapePercent } from "node:querystring";

/** `fetch` refuses a URL that has a login, so the login moves to a header. */
export function splitLogin(address: string): { url: string; headers: Record<string, string> } {
  const url = new URL(address);
  if (!url.username && !url.password) return { url: url.href, headers: {} };
  const login = Buffer.from(unescapePercent(`${url.username}:${url.password}`)).toString("base64");
  url.username = "";
  url.password = "";
  return { url: url.href, headers: { authorization: `Basic ${login}` } };
}

/** The URL in the environment variable `name`, if it is set, with no trailing slash. Throws unless it is an HTTP URL. */
export function readMirrorUrl(name: string): string | undefined {
  const address = process.env[name]?.trim();
  if (!address) return undefined;
  if (/^https?:\/\//i.test(address) && URL.canParse(address)) return address.replace(/\/+$/, "");
  // The value is not printed, since it may hold a login.
  throw new Error(`${name} must be a URL that starts with https:// or http://. Correct it, or unset it.`);
}
