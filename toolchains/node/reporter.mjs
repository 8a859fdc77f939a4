import { relative } from "node:path";

/** Writes node:test's events as JSON lines, which keep a test that has subtests apart from a suite. */
export default async function* report(events) {
  const titles = [];
  for await (const { type, data } of events) {
    if (type === "test:start") titles.splice(data.nesting, Infinity, data.name);
    if (type === "test:stdout" || type === "test:stderr") yield line({ printed: data.message });
    if (type !== "test:pass" && type !== "test:fail") continue;
    const file = relative(".", data.file ?? "");
    const error = data.details.error?.cause ?? data.details.error;
    const isSkipped = [data.skip, data.todo].some((mark) => mark !== undefined && mark !== false);
    yield line({
      file,
      titles: [...titles.slice(0, data.nesting), data.name],
      kind: data.nesting === 0 && relative(".", data.name) === file ? "file" : (data.details.type ?? "test"),
      status: isSkipped ? "skipped" : type === "test:pass" ? "passed" : "failed",
      error: error ? String(error.stack ?? error.message ?? error) : "",
    });
  }
}

function line(event) {
  return `${JSON.stringify(event)}\n`;
}
