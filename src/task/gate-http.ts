import { packTree } from "../../sandboxes/files.ts";
import { type Sandbox, SandboxError } from "../../sandboxes/sandbox.ts";
import { clip } from "../base/text.ts";
import { textFile } from "../base/tree.ts";
import { execAndRead, scratchPath } from "./gate-commands.ts";
import { type Reply, readReply } from "./gate-reply.ts";
import { GateFailure } from "./gates.ts";

export type RequestOptions = {
  /** At most one of `json`, `form` and `body`. The first two set the Content-Type. */
  json?: unknown;
  form?: Record<string, string | number>;
  body?: string;
  headers?: Record<string, string>;
  /** Any other status fails the gate. */
  status?: number | number[];
  seconds?: number;
};

export type Request = RequestOptions & { method?: string; path: string };

/** The app could have left a .curlrc, and `-q` must come first. */
export const CURL = "curl -q --silent";

const DEFAULT_SECONDS = 30;
const MOST_AT_ONCE = 200;
const MAX_REPLY_KILOBYTES = 2048;
const CURL_WRITE_ERROR = "23";
const CURL_TIMEOUT = "28";

function bodyOf({ json, form, body }: Request): { type?: string; text?: string } {
  if (json !== undefined) return { type: "application/json", text: JSON.stringify(json) };
  if (!form) return { text: body };
  const fields = Object.entries(form).map(([name, value]): [string, string] => [name, String(value)]);
  return { type: "application/x-www-form-urlencoded", text: String(new URLSearchParams(fields)) };
}

/** A path may hold what the app returned, so nothing in it can name another host or end a line. */
export function urlOf(port: number, path: string): string {
  const encoded = path.toWellFormed().replace(/[^!-~]+/g, encodeURIComponent);
  return `http://localhost:${port}/${encoded.replace(/^\//, "")}`;
}

function curlConfig(request: Request, index: number, port: number): string {
  const { method = "GET", path, headers = {}, seconds = DEFAULT_SECONDS } = request;
  const { type = "", text } = bodyOf(request);
  const hasType = Object.keys(headers).some((name) => /^content-type$/i.test(name));
  // An empty value stops curl from sending a header of its own.
  const allHeaders = { Expect: "", ...(!hasType && { "Content-Type": type }), ...headers };
  const settings = [
    ["url", urlOf(port, path)],
    ["request", method],
    ...Object.entries(allHeaders).map(([name, value]) => ["header", `${name}: ${value}`]),
    ...(text === undefined ? [] : [["data-binary", `@${index}.sent`]]),
    ["max-time", String(seconds)],
    ["noproxy", "*"],
    ["dump-header", `${index}.head`],
    ["output", `${index}.body`],
    ["write-out", `<${index} %{exitcode} %{errormsg}>`],
  ];
  const quote = (value = "") => JSON.stringify(value.replace(/\p{Cc}/gu, " "));
  const switches = ["globoff", ...(method === "HEAD" ? ["head"] : [])];
  return [...switches, ...settings.map(([name, value]) => `${name} = ${quote(value)}`)].join("\n");
}

function nameOf(request: Request): string {
  return `${request.method ?? "GET"} ${clip(request.path, 80)}`;
}

function whyUnanswered({ seconds = DEFAULT_SECONDS }: Request, code?: string, message?: string): string {
  if (code === CURL_TIMEOUT) return `no whole reply in ${seconds} s`;
  if (code === CURL_WRITE_ERROR) return `more than ${MAX_REPLY_KILOBYTES / 1024} MB, or a full disk`;
  return `none (${message ?? "the request could not be sent"})`;
}

/** Sends the requests at the same moment from inside the sandbox, each on its own connection. */
export async function sendRequests(
  sandbox: Sandbox,
  { port, logFile }: { port: number; logFile: string },
  requests: Request[],
): Promise<Reply[]> {
  if (requests.length === 0) return [];
  const folder = scratchPath("requests");
  const longest = Math.max(...requests.map(({ seconds = DEFAULT_SECONDS }) => seconds));
  const inputs = new Map([
    ["config", textFile(requests.map((each, index) => curlConfig(each, index, port)).join("\nnext\n"))],
    ...requests.map((each, index) => [`${index}.sent`, textFile(bodyOf(each).text ?? "")] as const),
  ]);
  const { output, files } = await execAndRead(
    sandbox,
    // Only a limit on file size stops an endless reply in every version of curl.
    `mkdir ${folder} && cd ${folder} && tar -xmf - || exit
    trap '' XFSZ
    ulimit -f ${MAX_REPLY_KILOBYTES}
    ${CURL} --no-progress-meter --parallel --parallel-immediate --parallel-max ${MOST_AT_ONCE} --config config
    tail -c 3000 ${logFile} >log`,
    ["log", ...requests.flatMap((_, index) => [`${index}.head`, `${index}.body`])].map(
      (name) => `${folder}/${name}`,
    ),
    {
      name: requests.length === 1 ? nameOf(requests[0] as Request) : `${requests.length} requests at once`,
      seconds: Math.ceil(requests.length / MOST_AT_ONCE) * longest + DEFAULT_SECONDS,
      // curl gives up on a hung app by itself.
      onTimeout: () => new SandboxError("curl outlasted its own time limit."),
      input: await packTree(inputs),
      cleanUp: folder,
    },
  );

  const [log, ...parts] = files.map(String);
  return requests.map((request, index) => {
    const name = nameOf(request);
    const [head = "", body = ""] = parts.slice(2 * index, 2 * index + 2);
    const sent = `${name}\n${clip(bodyOf(request).text ?? "", 1000)}`.trim();
    const exchange = `${sent}\n\n${head}${clip(body, 3000)}\n\nThe server's log:\n${log}`;
    const [, code, message] = new RegExp(`<${index} (\\d+) ([^>]*)>`).exec(output.toString()) ?? [];
    if (code !== "0")
      throw new GateFailure(
        `${name}: expected a reply, saw ${whyUnanswered(request, code, message)}`,
        exchange,
      );

    const reply = readReply(name, head, request.method === "HEAD" ? "" : body, exchange);
    const allowed = [request.status ?? []].flat();
    if (allowed.length > 0 && !allowed.includes(reply.status))
      throw new GateFailure(
        `${name}: expected status ${allowed.join(" or ")}, saw ${reply.status}`,
        exchange,
      );
    return reply;
  });
}
