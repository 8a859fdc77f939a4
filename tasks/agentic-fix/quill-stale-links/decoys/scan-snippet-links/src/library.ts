import { slugify } from "./slug.ts";
import { type Page, SourceError } from "./types.ts";

/** Something outside a page's own body that its HTML was made from. */
export type Dependency = `page:${string}` | `snippet:${string}`;

/** Everything that one build can link to or include. */
export class Library {
  private readonly pages = new Map<string, Page>();

  constructor(
    pages: Page[],
    private readonly snippets: Map<string, string>,
  ) {
    for (const page of pages) {
      const other = this.pages.get(page.name);
      if (other) throw new SourceError(page.path, `has the same name as ${other.path}`);
      this.pages.set(page.name, page);
    }
  }

  find(target: string): Page | undefined {
    return this.pages.get(slugify(target));
  }

  snippet(name: string): string | undefined {
    return this.snippets.get(name);
  }

  /** A value that differs between two builds when the dependency's users need rendering. */
  fingerprint(dependency: Dependency): string | undefined {
    const name = dependency.slice(dependency.indexOf(":") + 1);
    if (dependency.startsWith("snippet:")) {
      const source = this.snippets.get(name) ?? "";
      const links = [...source.matchAll(/\[\[([^\]|]+)/g)];
      return [source, ...links.map((link) => this.fingerprint(`page:${link[1]}`))].join("\n");
    }
    const page = this.find(name);
    return page && `${page.url} ${page.title}`;
  }
}
