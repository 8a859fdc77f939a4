import { z } from "zod";
import { parseJson } from "../base/text.ts";
import { expectThat, show } from "./gate-expect.ts";
import { type Queryable, queryHtml } from "./gate-html.ts";
import { GateFailure } from "./gates.ts";

export type Reply = Queryable & {
  status: number;
  /** By lower-case name. */
  headers: Record<string, string | undefined>;
  text: string;
  /** Fails the gate unless the body is JSON, and of this shape if one is given. */
  json<T = unknown>(shape?: z.ZodType<T>): T;
  /** Fails the gate unless the body is JSON that matches, as in `toMatch`. */
  expectJson(pattern: unknown): void;
};

/** `head` may start with interim replies, such as 100 Continue. */
function parseHead(head: string): Pick<Reply, "status" | "headers"> {
  const [statusLine = "", ...lines] = (
    head
      .trimEnd()
      .split(/\r?\n\r?\n/)
      .at(-1) ?? ""
  ).split(/\r?\n/);
  const headers: Reply["headers"] = Object.create(null);
  for (const line of lines) {
    const colon = line.indexOf(":");
    const [name, value] = [line.slice(0, colon).toLowerCase(), line.slice(colon + 1).trim()];
    if (colon > 0) headers[name] = name in headers ? `${headers[name]}, ${value}` : value;
  }
  return { status: Number(statusLine.split(" ")[1]), headers };
}

/** `request` names the exchange in a failure, and `output` is stored with it. */
export function readReply(request: string, head: string, text: string, output: string): Reply {
  function json<T>(shape: z.ZodType<T> = z.any()): T {
    const data = parseJson(text);
    if (data === undefined) throw new GateFailure(`${request}: expected JSON, saw ${show(text)}`, output);
    const result = shape.safeParse(data);
    if (result.success) return result.data;
    const [{ path = [], message = "" } = {}] = result.error.issues;
    const where = path.length > 0 ? `at ${path.join(".")}, ` : "";
    throw new GateFailure(
      `${request}: ${where}${message.replace(/^Invalid input: /, "")}; saw ${show(data)}`,
      output,
    );
  }
  return {
    ...parseHead(head),
    ...queryHtml(text, request, output),
    text,
    json,
    expectJson: (pattern) => expectThat(request, json(), output).toMatch(pattern),
  };
}
