import type { Dependency, Library } from "./library.ts";
import { linkRenderer } from "./links.ts";
import { renderMarkdown } from "./markdown.ts";
import { type Page, SourceError } from "./types.ts";

export interface Rendering {
  html: string;
  used: Set<Dependency>;
}

/** Renders the pages of one build. A snippet is rendered once, however many pages use it. */
export class Renderer {
  private readonly snippets = new Map<string, string>();

  constructor(private readonly library: Library) {}

  render(page: Page): Rendering {
    const used = new Set<Dependency>();
    return { html: this.markdown(page.body, used, [page.path]), used };
  }

  private markdown(source: string, used: Set<Dependency>, trail: string[]): string {
    return renderMarkdown(source, {
      link: linkRenderer(this.library, used),
      include: (name) => this.include(name, used, trail),
    });
  }

  private include(name: string, used: Set<Dependency>, trail: string[]): string {
    used.add(`snippet:${name}`);
    let html = this.snippets.get(name);
    if (html === undefined) {
      const source = this.library.snippet(name);
      if (source === undefined) throw new SourceError(trail[0], `no snippet named "${name}"`);
      if (trail.includes(name)) throw new SourceError(trail[0], `"${name}" includes itself`);
      html = this.markdown(source, used, [...trail, name]);
      this.snippets.set(name, html);
    }
    return html;
  }
}
