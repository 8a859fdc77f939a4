/** File contents by path. Paths are relative and use forward slashes. */
export type Files = Record<string, string>;

export type FieldValue = string | number | boolean | string[];
export type Fields = Record<string, FieldValue>;

export interface Config {
  title: string;
  origin: string;
  pageSize: number;
  feedSize: number;
  defaults: Record<string, Fields>;
}

export interface Page {
  path: string;
  /** What links call this page: the slug of its file name. */
  name: string;
  url: string;
  title: string;
  date?: string;
  tags: string[];
  styles: string[];
  draft: boolean;
  series?: { name: string; part: number };
  body: string;
}

export type Post = Page & { date: string };

/** A mistake in the site's sources, which its author can correct. */
export class SourceError extends Error {
  constructor(path: string, problem: string) {
    super(`${path}: ${problem}`);
    this.name = "SourceError";
  }
}
