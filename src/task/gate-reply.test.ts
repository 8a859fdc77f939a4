import * as fc from "fast-check";
import { expect, test } from "vitest";
import { z } from "zod";
import { expectThat } from "./gate-expect.ts";
import { urlOf } from "./gate-http.ts";
import { readReply } from "./gate-reply.ts";
import { GateFailure } from "./gates.ts";

const replyOf = (text: string, head = "HTTP/1.1 200 OK\r\n\r\n") =>
  readReply("GET /a", head, text, "exchange");

/** The message of the gate's failure, if it fails. Anything else that is thrown fails the test. */
function failureOf(use: () => unknown): string | undefined {
  try {
    use();
    return undefined;
  } catch (error) {
    if (error instanceof GateFailure) return error.message;
    throw error;
  }
}

test("the status and headers are those of the final reply", () => {
  const head =
    "HTTP/1.1 103 Early\r\nLink: x\r\n\r\nHTTP/1.1 302 Found\r\nLOCATION: http://a:1\r\nV: 1\r\nv: 2\r\n\r\n";
  const { status, headers } = replyOf("", head);
  expect([status, { ...headers }]).toEqual([302, { location: "http://a:1", v: "1, 2" }]);
});

test("JSON of the wrong shape says where, what was expected and what was seen", () => {
  const shape = z.object({ id: z.number() });
  expect(replyOf('{"id": 7, "more": 1}').json(shape)).toEqual({ id: 7 });
  expect(failureOf(() => replyOf('{"id": "7"}').json(shape))).toBe(
    "GET /a: at id, expected number, received string; saw { id: '7' }",
  );
  expect(failureOf(() => replyOf("null").expectJson([]))).toBe("GET /a: expected [], saw null");
});

test.each([
  ["toBe", { a: 1, b: 2 }, { a: 1 }, false],
  ["toBe", "1", 1, false],
  ["toMatch", { a: [{ b: "xy", c: 2 }] }, { a: [{ b: /x/ }] }, true],
  ["toMatch", [1, 2], [1], false],
  ["toMatch", [], {}, false],
  ["toMatch", { a: 12 }, { a: /1/ }, false],
  ["toContain", [{ a: 1, b: 2 }], { a: 1 }, true],
  ["toContain", "abc", "d", false],
  ["toLack", "abc", "d", true],
  ["toLack", "abc", /b/, false],
  ["toLack", undefined, "d", false],
] as const)("%s of %j and %j holds: %s", (method, seen, expected, holds) => {
  expect(failureOf(() => expectThat("it", seen)[method](expected)) === undefined).toBe(holds);
});

test("toBe holds for a copy of any JSON, and not once that is wrapped", async () => {
  await fc.assert(
    fc.property(fc.json({ maxDepth: 4 }), (text) => {
      expect(failureOf(() => expectThat("it", JSON.parse(text)).toBe(JSON.parse(text)))).toBeUndefined();
      expect(failureOf(() => expectThat("it", [JSON.parse(text)]).toBe(JSON.parse(text)))).toBeDefined();
    }),
  );
});

test("HTML is read as a browser shows it", () => {
  const reply = replyOf(
    `<UL><li id=a>x &lt;b&gt;\n &#39;<script>"<li>"</script><li title='a&amp;b'><b>y</b></UL>`,
  );
  expect(reply.all("li").map(({ text }) => text)).toEqual(["x <b> '", "y"]);
  expect(reply.one("ul").one("[title]").attribute("title")).toBe("a&b");
  expect(failureOf(() => reply.one("ul").one("li"))).toBe("GET /a ul: the number of li: expected 1, saw 2");
});

test("a bad selector is the gate's fault", () => {
  expect(() => failureOf(() => replyOf("").all("li["))).toThrow();
});

test("nothing that an app returns makes the library throw", async () => {
  const pieces = [
    "<div>",
    "</div>",
    "<li id=",
    '"',
    "'",
    "<!--",
    "<script>",
    "&#xffffffff;",
    "&",
    ">",
    "\0",
    "<",
  ];
  const markup = fc.array(fc.constantFrom(...pieces)).map((parts) => parts.join(""));
  const deep = [
    "<div>".repeat(19_000),
    "<b>".repeat(600_000),
    `${"[".repeat(200_000)}${"]".repeat(200_000)}`,
  ];
  await fc.assert(
    fc.property(fc.oneof(fc.json(), markup, fc.string({ unit: "binary" })), fc.string(), (text, head) => {
      const reply = replyOf(text, head);
      failureOf(() => reply.json(z.object({ id: z.int() })));
      failureOf(() => reply.expectJson({ items: [{ id: /1/ }] }));
      failureOf(() => expectThat("it", reply.json()).toBe(reply.json()));
      failureOf(() => reply.all("div, li").map((each) => each.attribute("id")));
      failureOf(() => reply.all("div, li")[0]?.text);
    }),
    { examples: deep.map((text) => [text, ""]) },
  );
});

test("no path can lead a request away from the app", async () => {
  await fc.assert(
    fc.property(fc.oneof(fc.string({ unit: "binary" }), fc.webUrl(), fc.constant("@other/\n")), (path) => {
      expect(urlOf(8000, path)).toMatch(/^http:\/\/localhost:8000\/[!-~]*$/);
    }),
  );
});
