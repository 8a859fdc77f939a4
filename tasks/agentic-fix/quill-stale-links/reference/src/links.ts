import { anchor, escapeHtml } from "./html.ts";
import type { LinkRenderer } from "./inline.ts";
import type { Dependency, Library } from "./library.ts";
import { slugify } from "./slug.ts";

/** Renders [[links]] and notes each of them in `used`. */
export function linkRenderer(library: Library, used: Set<Dependency>): LinkRenderer {
  return (target, label) => {
    // A broken link counts too: its page may be written later.
    used.add(`page:${slugify(target)}`);
    const page = library.find(target);
    if (!page) return `<span class="broken">${escapeHtml(label ?? target)}</span>`;
    return anchor(page.url, label ?? page.title);
  };
}
