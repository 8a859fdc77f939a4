import { type Fields, type FieldValue, SourceError } from "./types.ts";

export interface Document {
  fields: Fields;
  body: string;
}

export function parseDocument(path: string, text: string): Document {
  const lines = text.replace(/^\uFEFF/, "").split(/\r?\n/);
  if (lines[0] !== "---") return { fields: {}, body: lines.join("\n").trim() };

  const end = lines.indexOf("---", 1);
  if (end === -1) throw new SourceError(path, "front matter has no closing ---");

  const fields: Fields = {};
  for (const line of lines.slice(1, end)) {
    if (line.trim() === "") continue;
    const match = /^(\w+):(.*)$/.exec(line);
    if (!match) throw new SourceError(path, `expected "key: value", found "${line}"`);
    fields[match[1].toLowerCase()] = parseValue(match[2].trim());
  }
  return { fields, body: lines.slice(end + 1).join("\n").trim() };
}

function parseValue(text: string): FieldValue {
  if (text === "true" || text === "false") return text === "true";
  if (/^-?\d+(\.\d+)?$/.test(text)) return Number(text);
  if (text.startsWith("[") && text.endsWith("]")) {
    return text
      .slice(1, -1)
      .split(",")
      .map((item) => unquote(item.trim()))
      .filter((item) => item !== "");
  }
  return unquote(text);
}

function unquote(text: string): string {
  return /^"(.*)"$/.exec(text)?.[1] ?? text;
}
