import { isUtf8 } from "node:buffer";
import { posix } from "node:path";
import { shellQuote } from "../base/text.ts";
import { call, type Step } from "../model/scripted.ts";
import type { Layer } from "./layer.ts";

/** The tool calls with which a model would lay these files over its workspace. */
export function stepsToWrite(files: Layer): Step[] {
  const writes = [...files].map(([path, { kind, bytes }]) => {
    if (kind === "file" && isUtf8(bytes))
      return { name: "write_file", arguments: { path, content: bytes.toString() } };
    const file = shellQuote(`./${path}`);
    const write =
      kind === "link"
        ? `ln -sfn ${shellQuote(bytes.toString())} ${file}`
        : `base64 -d >${file} <<<${bytes.toString("base64")} && chmod ${kind === "file" ? 644 : 755} ${file}`;
    return {
      name: "run",
      arguments: { command: `mkdir -p ${shellQuote(`./${posix.dirname(path)}`)} && ${write}` },
    };
  });
  // Folders that are left empty go too, since a file may take the place of one.
  const deletions = (files.deleted ?? []).map((path) => ({
    name: "run",
    arguments: {
      command: `rm -- ${shellQuote(path)}; rmdir -p -- ${shellQuote(posix.dirname(path))} 2>/dev/null; true`,
    },
  }));
  return [[...deletions, ...writes], call("finish")];
}
