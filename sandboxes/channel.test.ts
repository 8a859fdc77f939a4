import { PassThrough } from "node:stream";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { openChannel, replyReader } from "./channel.ts";
import { ResourceLimitError, SandboxError } from "./sandbox.ts";

test("a reply is read whole wherever the stream splits it, whatever comes before", async () => {
  const bytes = fc.uint8Array().map((array) => Buffer.from(array));
  await fc.assert(
    fc.property(
      bytes,
      bytes,
      fc.nat(255),
      fc.nat(99),
      fc.integer({ min: 1, max: 50 }),
      (junk, output, exit, omitted, size) => {
        const token = "0123456789abcdef";
        const frame = Buffer.concat([
          junk,
          Buffer.from(`${token} ${exit} ${output.length + omitted}\n`),
          output,
          Buffer.from(`${token}\n`),
        ]);
        const read = replyReader(token);
        const results = [];
        for (let at = 0; at < frame.length; at += size) results.push(read(frame.subarray(at, at + size)));
        expect(results.filter(Boolean)).toEqual([{ exit, output, omitted }]);
      },
    ),
  );
});

test.each([
  [{ cap: "memory" }, ResourceLimitError],
  [undefined, SandboxError],
])(
  "a stream that ends in mid-reply gives no exit code, and is blamed on a cap only if one was hit: %j",
  async (blame, kind) => {
    const [stdin, stdout, stderr] = [new PassThrough(), new PassThrough(), new PassThrough()];
    stdin.once("data", (request) => stdout.end(`${String(request).split(" ")[1]} 0 9\nhalf`));
    const sandbox = openChannel({ stdin, stdout, stderr, blame: async () => blame, close: async () => {} });
    await expect(sandbox.exec("true")).rejects.toThrow(kind);
  },
);
