import { anchor, escapeHtml, lines } from "./html.ts";
import type { View } from "./templates.ts";
import type { Post } from "./types.ts";

export function feedTemplate(posts: Post[], view: View): string {
  const { title, origin, feedSize } = view.config;
  return lines(
    '<?xml version="1.0" encoding="utf-8"?>',
    '<feed xmlns="http://www.w3.org/2005/Atom">',
    `<title>${escapeHtml(title)}</title>`,
    `<id>${escapeHtml(origin)}/</id>`,
    `<updated>${posts[0]?.date ?? "1970-01-01"}T00:00:00Z</updated>`,
    ...posts.slice(0, feedSize).map((post) => entry(post, view)),
    "</feed>\n",
  );
}

function entry(post: Post, view: View): string {
  const { origin } = view.config;
  const content = view.contentOf(post);
  const summary = lines(content.summary, content.truncated ? anchor(post.url, "Read more") : "");
  return lines(
    "<entry>",
    `<title>${escapeHtml(post.title)}</title>`,
    `<id>${escapeHtml(origin + post.url)}</id>`,
    `<updated>${post.date}T00:00:00Z</updated>`,
    ...post.tags.map((tag) => `<category term="${escapeHtml(tag)}"/>`),
    `<summary type="html">${escapeHtml(absoluteLinks(summary, origin))}</summary>`,
    "</entry>",
  );
}

// Feed readers show entries away from the site, where "/about/" leads nowhere.
function absoluteLinks(html: string, origin: string): string {
  return html.replace(/href="\/(?!\/)/g, () => `href="${origin}/`);
}
