import { slugify } from "./slug.ts";
import { type Page, type Post, SourceError } from "./types.ts";

/** Dated pages, newest first. Posts of one day keep their order. */
export function postsOf(pages: Page[]): Post[] {
  return pages
    .filter((page): page is Post => page.date !== undefined)
    .sort((a, b) => b.date.localeCompare(a.date));
}

/** Posts by tag slug. "Go" and "go" are one tag. */
export function groupByTag(posts: Post[]): Map<string, Post[]> {
  const groups = new Map<string, Post[]>();
  for (const post of posts) {
    for (const tag of new Set(post.tags.map(slugify))) {
      groups.set(tag, [...(groups.get(tag) ?? []), post]);
    }
  }
  return groups;
}

/** The pages of a series, in reading order. */
export function partsOf(series: string, pages: Page[]): Page[] {
  const parts = new Map<number, Page>();
  for (const page of pages) {
    if (page.series?.name !== series) continue;
    const other = parts.get(page.series.part);
    if (other) throw new SourceError(page.path, `has the same part number as ${other.path}`);
    parts.set(page.series.part, page);
  }
  return [...parts.keys()].sort().map((part) => parts.get(part)!);
}

export interface ListPage {
  url: string;
  posts: Post[];
  newer?: string;
  older?: string;
}

/** Splits posts over `base`, `base`page/2/ and so on. An empty list still has one page. */
export function paginate(posts: Post[], size: number, base: string): ListPage[] {
  const count = Math.max(1, Math.ceil(posts.length / size));
  const urlOf = (index: number) => (index === 0 ? base : `${base}page/${index + 1}/`);
  return Array.from({ length: count }, (_, index) => ({
    url: urlOf(index),
    posts: posts.slice(index * size, (index + 1) * size),
    newer: index > 0 ? urlOf(index - 1) : undefined,
    older: index + 1 < count ? urlOf(index + 1) : undefined,
  }));
}
