import { defaultsFor } from "./defaults.ts";
import { listField, mergeFields, textField } from "./fields.ts";
import { parseDocument } from "./frontmatter.ts";
import { slugify } from "./slug.ts";
import { type Config, type Fields, type Page, SourceError } from "./types.ts";

export function loadPage(path: string, text: string, config: Config): Page {
  const document = parseDocument(path, text);
  const fields = mergeFields([...defaultsFor(path, config), document.fields]);
  const segments = path.replace(/\.md$/, "").split("/");
  const fileName = segments[segments.length - 1];
  return {
    path,
    name: slugify(fileName),
    url: `/${segments.map(slugify).join("/")}/`,
    title: textField(fields, "title") ?? fileName,
    date: readDate(path, fields),
    tags: listField(fields, "tags"),
    styles: listField(fields, "styles"),
    draft: fields.draft === true,
    series: readSeries(path, fields),
    body: document.body,
  };
}

function readDate(path: string, fields: Fields): string | undefined {
  const date = textField(fields, "date");
  if (date !== undefined && new Date(date).toJSON()?.slice(0, 10) !== date) {
    throw new SourceError(path, `date must be a day written as YYYY-MM-DD, found "${date}"`);
  }
  return date;
}

function readSeries(path: string, fields: Fields): Page["series"] {
  const name = textField(fields, "series");
  if (name === undefined) return undefined;
  if (typeof fields.part !== "number") {
    throw new SourceError(path, "a page in a series needs a part number");
  }
  return { name, part: fields.part };
}
