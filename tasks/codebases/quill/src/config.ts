import { type Config, SourceError } from "./types.ts";

export const CONFIG_PATH = "quill.json";

export function parseConfig(text = "{}"): Config {
  let raw: Partial<Config>;
  try {
    raw = JSON.parse(text);
  } catch (error) {
    throw new SourceError(CONFIG_PATH, `not valid JSON (${(error as Error).message})`);
  }
  return {
    title: raw.title ?? "Untitled",
    origin: (raw.origin ?? "https://example.com").replace(/\/+$/, ""),
    pageSize: positive("pageSize", raw.pageSize ?? 10),
    feedSize: positive("feedSize", raw.feedSize ?? 20),
    defaults: raw.defaults ?? {},
  };
}

function positive(key: string, value: number): number {
  if (!Number.isInteger(value) || value < 1) {
    throw new SourceError(CONFIG_PATH, `${key} must be a whole number above zero`);
  }
  return value;
}
