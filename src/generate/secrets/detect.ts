import { URL_LOGIN } from "../../base/url-login.ts";
import { findTokenRanges, type Range } from "./token-formats.ts";

/** Part of every replacement, so that filtering twice changes nothing. */
export const REDACTED = "REDACTED";

/** The end of the name of a variable, key or header that holds a credential. */
export const SECRET_NAME =
  "(?:pass(?:word|wd|phrase)|[_.-](?:pass|pwd)|secret|token|credentials?|_auth|" +
  "(?:api|access|account|auth|secret|private|signing|encryption|master|license)[_.-]?key(?:[_-]base)?|key-data)";

const PLACEHOLDER_WORD =
  /pass(?:word|wd)?|pwd?|secret|token|key|api|access|user(?:name)?|admin|root|guest|postgres|mysql|redis|change(?:me|it)|test|dummy|fake|mock|example|sample|placeholder|invalid|valid|wrong|your|here|my|foo|bar|baz|abc(?:def)?|x-oauth-basic|x{3,}|1234?5?6?/gi;

/** A reference to a variable, a format verb or a mask. */
const TEMPLATE = /^(?:\$[A-Za-z_]\w*$|%[a-z(]|%\w+%$|[<{[(]|\*+$)|\$[{(]|\{\{|EXAMPLE/;
/** A member access in a script, a template or a code sample, such as `oauth2.token`. */
const MEMBER_ACCESS = /^[a-z_$]+\d{0,2}_*(?:\.[a-z_]+){1,9}$/i;
/** A version, a path or a URI. */
const LOCATOR = /^(?:[~^<>=v]{0,2}\d+\.\d|\.{0,2}\/[a-z]+[/.]|(?:npm|workspace|file|link|urn|arn):|\w+:\/\/)/;

/** Whether `value` is nothing but stock words, such as `test-password123`. */
const isStockPhrase = (value: string) =>
  value.replace(PLACEHOLDER_WORD, "").replace(/[\W_]/g, "").length <= 2;

/** Programs use parts of these as digit tables, and tests as dummy tokens. */
const ALPHABETS = ["0123456789abcdefghijklmnopqrstuvwxyz0123456789", "1234567890abcdefghijklmnopqrstuvwxyz"];
const isAlphabet = (value: string) => ALPHABETS.some((alphabet) => alphabet.includes(value.toLowerCase()));

/** Whether `value` is unlikely to be a word, an identifier or a placeholder. */
export function isDistinctive(value: string): boolean {
  if (value.length < 8 || value.includes(REDACTED) || TEMPLATE.test(value) || LOCATOR.test(value))
    return false;
  const isMixed = /[a-z]/i.test(value) && /[\d!@#]/.test(value);
  const isRandomCase = (value.match(/[a-z][A-Z]{2}/g)?.length ?? 0) >= 3;
  return (
    (isMixed || isRandomCase || /^[a-z]{16,}$/.test(value)) && !isStockPhrase(value) && !isAlphabet(value)
  );
}

const ASSIGNMENT = String.raw`${SECRET_NAME}\\?["']?\]?(?:: ?&?str(?:ing)?| string)?[ \t]{0,40}(?::=|=>|[:=])[ \t]{0,40}`;
const QUOTED_VALUE = new RegExp(String.raw`${ASSIGNMENT}\\?["'\x60]([^\s"'\x60\\]+)\\?["'\x60]`, "dgi");
const BARE_VALUE = new RegExp(String.raw`${ASSIGNMENT}([^\s"'\x60\\,;&<>()]+)`, "dgi");
const LITERAL = String.raw`["']([^\s"'\\]+)["']`;
const WORD = String.raw`["']?([^\s"'\x60\\;}]+)`;
const OTHER_VALUES = [
  ...[
    // Names that are too common to count without quotes, as in `--- PASS: TestBase64`.
    String.raw`\b(?:pass|pwd|auth)["']?: ?${LITERAL}`,
    // The value or default of an environment variable: in code, a shell, a Dockerfile or a pod spec.
    String.raw`(?:[gs]etenv|environ\.(?:get|setdefault)|set_var)\(["']\w{0,40}${SECRET_NAME}["'], ?${LITERAL}`,
    String.raw`\benv\.\w{0,40}${SECRET_NAME} (?:\|\||\?\?) ${LITERAL}`,
    String.raw`\$\{\w{0,40}${SECRET_NAME}:[-=]?${WORD}`,
    String.raw`\bENV \w{0,40}${SECRET_NAME} ${WORD}`,
    String.raw`\bname: \w{0,40}${SECRET_NAME}\s{1,80}value: ${WORD}`,
    // Command lines.
    String.raw`\s--(?:password|token|api-key) (?!-)${WORD}`,
    String.raw`\bcurl [^\n]{0,200}?(?:-u|--user) ["']?[\w.@-]{1,64}:${WORD}`,
    // Databases: SQL, and the connection strings of libpq and of Go's MySQL driver.
    String.raw`\b(?:password|identified by) '([^\s']+)'`,
    String.raw`\b(?:host|port|user|dbname)=[^\s,]{1,100} password=${WORD}`,
    String.raw`:([^\s:"'\x60]{1,100})@(?:tcp|unix)\(`,
  ].map((pattern) => new RegExp(pattern, "dgi")),
  // Any other key, such as STRIPE_KEY, counts only with a long unbroken value.
  /(?<!PUBLIC|PUB)_KEY(?:=|: )["']?([A-Za-z\d+/]{20,}={0,2})(?![\w.(-])/dg,
  new RegExp(String.raw`${SECRET_NAME}>([^\s<>]+)</`, "dgi"),
  new RegExp(String.raw`[?&;](?:\w{0,20}${SECRET_NAME}|sig)=([\w%.+/=-]+)`, "dgi"),
  /\b(?:Bearer|Basic|(?<=[:=] ?["']?)Token) ([\w.~+/=-]{16,})/dg,
];

const KEY_HEADER = /-----BEGIN [A-Z\d ]{0,20}PRIVATE KEY(?: BLOCK)?-----/gi;
/** One line of base64, after the quotes, escapes, indentation, comment marks or PEM headers that precede it. */
const KEY_LINE =
  /(?:[\s"'`+,;#>*]|\\{1,2}[rn]|\\(?=\s)|\/\/ |\b(?:Proc-Type|DEK-Info|Version|Comment):[^\n\\]{0,100}(?=[\r\n\\])){0,200}((?:[A-Za-z\d+/=]|\\\/)+)/dy;
const MIN_KEY_LINE_LENGTH = 16;

function findPrivateKeyRanges(text: string): Range[] {
  const ranges: Range[] = [];
  for (const { 0: header, index } of text.matchAll(KEY_HEADER)) {
    KEY_LINE.lastIndex = index + header.length;
    let previousLength = 0;
    for (let line = KEY_LINE.exec(text); line?.indices?.[1]; line = KEY_LINE.exec(text)) {
      const [start, end] = line.indices[1];
      // Only a key's last line is short. Any other short word is code that mentions the header.
      const isLast =
        previousLength > 0 &&
        /^[^A-Za-z\d]{0,100}(?:[rn][^A-Za-z\d]{0,100}){0,2}-END /.test(text.slice(end, end + 300));
      if (end - start < MIN_KEY_LINE_LENGTH && !isLast) break;
      ranges.push([start, end]);
      previousLength = end - start;
    }
  }
  return ranges;
}

function findLoginRanges(text: string): Range[] {
  return [...text.matchAll(URL_LOGIN)].flatMap(({ 1: user = "", 2: password = "", indices }) => {
    const isUserToken = user.length >= 20 && isDistinctive(user);
    const isPlaceholder = TEMPLATE.test(password) || (isStockPhrase(password) && !/\d/.test(password));
    return [isUserToken && indices?.[1], !isPlaceholder && indices?.[2]].filter((range) => !!range);
  });
}

/**
 * The ranges of `text` that hold credentials, sorted and disjoint. With `hasBareValues`, as in YAML, a shell script
 * or prose, an unquoted value is a literal. In source code it is an expression.
 */
export function findSecretRanges(text: string, hasBareValues: boolean): Range[] {
  const bareMatches = hasBareValues
    ? [...text.matchAll(BARE_VALUE)].filter(({ 1: value = "" }) => !MEMBER_ACCESS.test(value))
    : [];
  const values = [QUOTED_VALUE, ...OTHER_VALUES]
    .flatMap((pattern) => [...text.matchAll(pattern)])
    .concat(bareMatches)
    .flatMap(({ 1: value = "", indices }) => (indices?.[1] && isDistinctive(value) ? [indices[1]] : []));
  const tokens = findTokenRanges(text).filter((range) => !/EXAMPLE|x{12}/i.test(text.slice(...range)));
  const ranges = [...values, ...tokens, ...findLoginRanges(text), ...findPrivateKeyRanges(text)]
    .filter((range) => !text.slice(...range).includes(REDACTED))
    .sort(([a], [b]) => a - b);
  const merged: [number, number][] = [];
  for (const [start, end] of ranges) {
    const last = merged.at(-1);
    if (last && start < last[1]) last[1] = Math.max(last[1], end);
    else merged.push([start, end]);
  }
  return merged;
}
