import { type ListPage, partsOf } from "./collections.ts";
import type { Content } from "./content.ts";
import { anchor, escapeHtml, lines } from "./html.ts";
import { slugify } from "./slug.ts";
import type { Config, Page, Post } from "./types.ts";

export interface View {
  config: Config;
  pages: Page[];
  contentOf(page: Page): Content;
}

export function pageTemplate(page: Page, view: View): string {
  const body = lines(
    `<h1>${escapeHtml(page.title)}</h1>`,
    page.date ? `<time>${page.date}</time>` : "",
    view.contentOf(page).full,
    seriesBox(page, view),
    ...(page.date ? page.tags : []).map((tag) => anchor(`/tags/${slugify(tag)}/`, tag, "tag")),
  );
  return layout(`${page.title} - ${view.config.title}`, page.styles, body);
}

export function listTemplate(title: string, list: ListPage, view: View): string {
  const body = lines(
    `<h1>${escapeHtml(title)}</h1>`,
    ...list.posts.map((post) => teaser(post, view.contentOf(post))),
    list.newer ? anchor(list.newer, "Newer", "prev") : "",
    list.older ? anchor(list.older, "Older", "next") : "",
  );
  return layout(title, [], body);
}

function teaser(post: Post, content: Content): string {
  return lines(
    "<article>",
    `<h2>${anchor(post.url, post.title)}</h2>`,
    content.summary,
    anchor(post.url, "Read more"),
    "</article>",
  );
}

function seriesBox(page: Page, view: View): string {
  if (!page.series) return "";
  const parts = partsOf(page.series.name, view.pages);
  const position = parts.indexOf(page);
  const previous = parts[position - 1];
  const next = parts[position + 1];
  return lines(
    '<nav class="series">',
    ...parts.map((part) => `<li>${anchor(part.url, part.title)}</li>`),
    previous ? anchor(previous.url, "Previous", "prev") : "",
    next ? anchor(next.url, "Next", "next") : "",
    "</nav>",
  );
}

function layout(title: string, styles: string[], body: string): string {
  return lines(
    "<!doctype html>",
    '<meta charset="utf-8">',
    `<title>${escapeHtml(title)}</title>`,
    ...styles.map((style) => `<link rel="stylesheet" href="${escapeHtml(style)}">`),
    `<main>\n${body}\n</main>\n`,
  );
}
