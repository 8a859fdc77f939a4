import { RenderCache } from "./cache.ts";
import { groupByTag, paginate, postsOf } from "./collections.ts";
import { CONFIG_PATH, parseConfig } from "./config.ts";
import { Content } from "./content.ts";
import { feedTemplate } from "./feed.ts";
import { Library } from "./library.ts";
import { loadPage } from "./page.ts";
import { Renderer } from "./renderer.ts";
import { listTemplate, pageTemplate, type View } from "./templates.ts";
import type { Config, Files, Page, Post } from "./types.ts";

export interface Build {
  files: Files;
  /** Source paths of the pages whose Markdown this build had to render. */
  rendered: string[];
}

export class Site {
  private readonly cache = new RenderCache();
  private outline = "";

  build(sources: Files): Build {
    const config = parseConfig(sources[CONFIG_PATH]);
    const { pages, snippets } = readSources(sources, config);
    const library = new Library(pages, snippets);
    const renderer = new Renderer(library);
    const contents = new Map<Page, Content>();
    const rendered: string[] = [];

    const outline = JSON.stringify(pages.map((page) => [page.url, page.title]));
    this.cache.keepOnly(outline === this.outline ? pages : []);
    this.outline = outline;
    for (const page of pages) {
      let html = this.cache.get(page, library);
      if (html === undefined) {
        const rendering = renderer.render(page);
        this.cache.set(page, rendering, library);
        rendered.push(page.path);
        html = rendering.html;
      }
      contents.set(page, new Content(html));
    }

    const files = layOut({ config, pages, contentOf: (page) => contents.get(page)! });
    return { files, rendered };
  }
}

function readSources(sources: Files, config: Config) {
  const pages: Page[] = [];
  const snippets = new Map<string, string>();
  for (const path of Object.keys(sources).sort()) {
    const snippet = /^_snippets\/(.+)\.md$/.exec(path);
    if (snippet) snippets.set(snippet[1], sources[path]);
    else if (path.endsWith(".md")) pages.push(loadPage(path, sources[path], config));
  }
  return { pages: pages.filter((page) => !page.draft), snippets };
}

function layOut(view: View): Files {
  const files: Files = {};
  const put = (url: string, html: string) => {
    files[`${url.slice(1)}index.html`] = html;
  };
  const putList = (title: string, posts: Post[], base: string) => {
    for (const list of paginate(posts, view.config.pageSize, base)) {
      put(list.url, listTemplate(title, list, view));
    }
  };

  const posts = postsOf(view.pages);
  for (const page of view.pages) put(page.url, pageTemplate(page, view));
  putList(view.config.title, posts, "/");
  for (const [tag, tagged] of groupByTag(posts)) putList(`Tagged ${tag}`, tagged, `/tags/${tag}/`);
  files["feed.xml"] = feedTemplate(posts, view);
  return files;
}
