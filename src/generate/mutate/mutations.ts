import { isUtf8 } from "node:buffer";
import type { Tree } from "../../base/tree.ts";
import { type Change, type Kind, OPERATORS } from "./operators.ts";
import {
  addSignatures,
  descendantsOf,
  functionAround,
  languageOf,
  type Node,
  nodesOf,
  type Signatures,
} from "./syntax.ts";
import {
  commentedLines,
  type Edit,
  freezesVariable,
  type Names,
  namesIn,
  orphansName,
  tidyEdit,
} from "./traces.ts";

/** `line` is that of the change and `functionLine` that of its function, both from 0. */
export type Mutation = Edit & { path: string; kind: Kind; line: number; functionLine: number };

type Overview = { inProject: Names; signatures: Signatures };

const MAX_BYTES = 256 * 1024;

const NOT_THE_PRODUCT = [
  /(^|\/)(\.[^/]+|vendor|third_party|node_modules|dist|_*generated_*|examples?|benches|fixtures|mocks?|testutils?)\//,
  /(\.pb(\.\w+)?\.go|_pb2\w*\.py|[._](gen|generated|min|config)\.\w+|\.d\.[cm]?ts)$/,
];
const GENERATED = /^\s*(\/\/|#|\/?\*|""").*(do not edit|@generated|(auto(matically)?|code)[- ]?generated)/im;

function isHandWritten(path: string, text: string): boolean {
  const isMinified = /^.{500}/m.test(text);
  return (
    !NOT_THE_PRODUCT.some((pattern) => pattern.test(path)) &&
    !GENERATED.test(text.slice(0, 2000)) &&
    !isMinified
  );
}

function mutationsOf(
  path: string,
  text: string,
  nodes: Node[],
  { inProject, signatures }: Overview,
): Mutation[] {
  const lines = text.split(/(?<=\n)/);
  const [inFile, commented] = [namesIn(nodes), commentedLines(nodes)];
  function toMutation(kind: Kind, change: Change): Mutation | [] {
    const around = functionAround(change.node);
    if (!around || freezesVariable(change, around)) return [];
    if (orphansName(change, [namesIn(descendantsOf(around)), inFile, inProject])) return [];
    const edit = tidyEdit(change, lines, commented);
    const [line, functionLine] = [change.node.range().start.line, around.range().start.line];
    return edit ? { ...edit, path, kind, line, functionLine } : [];
  }
  return nodes.flatMap((node) =>
    (Object.keys(OPERATORS) as Kind[]).flatMap((kind) =>
      [OPERATORS[kind](node, signatures) || []].flat().flatMap((change) => toMutation(kind, change)),
    ),
  );
}

/** Every bug that can be put in a function of these files without leaving a trace. */
export function findMutations(sources: Tree): Mutation[] {
  const files = [...sources].flatMap(([path, { kind, bytes }]) => {
    const language = languageOf(path);
    if (!language || kind === "link" || bytes.length > MAX_BYTES || !isUtf8(bytes)) return [];
    const text = bytes.toString();
    return isHandWritten(path, text) ? { path, text, language } : [];
  });
  // Each file is parsed twice, so that a large project's syntax trees are never all in memory.
  const overview: Overview = { inProject: new Map(), signatures: new Map() };
  for (const { language, text } of files) {
    const nodes = nodesOf(language, text);
    namesIn(nodes, overview.inProject);
    addSignatures(nodes, overview.signatures);
  }
  return files.flatMap(({ path, text, language }) =>
    mutationsOf(path, text, nodesOf(language, text), overview),
  );
}

export function applyEdit(source: string, { start, end, text }: Edit): string {
  return source.slice(0, start) + text + source.slice(end);
}
