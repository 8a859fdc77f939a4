import type { Dependency, Library } from "./library.ts";
import type { Rendering } from "./renderer.ts";
import type { Page } from "./types.ts";

interface Entry {
  body: string;
  html: string;
  fingerprints: Map<Dependency, string | undefined>;
}

/** Keeps the HTML of pages from one build to the next. */
export class RenderCache {
  private readonly entries = new Map<string, Entry>();

  /** The stored HTML, unless something it was made from has changed. */
  get(page: Page, library: Library): string | undefined {
    const entry = this.entries.get(page.path);
    if (!entry || entry.body !== page.body) return undefined;
    for (const [dependency, fingerprint] of entry.fingerprints) {
      if (library.fingerprint(dependency) !== fingerprint) return undefined;
    }
    return entry.html;
  }

  set(page: Page, rendering: Rendering, library: Library): void {
    const fingerprints: Entry["fingerprints"] = new Map();
    for (const dependency of rendering.used) {
      fingerprints.set(dependency, library.fingerprint(dependency));
    }
    this.entries.set(page.path, { body: page.body, html: rendering.html, fingerprints });
  }

  keepOnly(pages: Page[]): void {
    const paths = new Set(pages.map((page) => page.path));
    for (const path of this.entries.keys()) {
      if (!paths.has(path)) this.entries.delete(path);
    }
  }
}
