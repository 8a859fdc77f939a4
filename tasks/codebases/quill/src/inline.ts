import { anchor, escapeHtml } from "./html.ts";

export type LinkRenderer = (target: string, label?: string) => string;

const SPAN = new RegExp(
  [
    /`(?<code>[^`]+)`/,
    /\[\[(?<target>[^\]|]+)(?:\|(?<label>[^\]]+))?\]\]/,
    /\[(?<text>[^\]]+)\]\((?<url>[^)\s]+)\)/,
    /\*\*(?<strong>.+?)\*\*/,
    /\*(?<em>[^*]+)\*/,
  ]
    .map((pattern) => pattern.source)
    .join("|"),
  "g",
);

export function renderInline(source: string, link: LinkRenderer): string {
  let html = "";
  let position = 0;
  for (const match of source.matchAll(SPAN)) {
    html += escapeHtml(source.slice(position, match.index));
    html += renderSpan(match.groups ?? {}, link);
    position = match.index + match[0].length;
  }
  return html + escapeHtml(source.slice(position));
}

function renderSpan(span: Record<string, string>, link: LinkRenderer): string {
  if (span.code) return `<code>${escapeHtml(span.code)}</code>`;
  if (span.target) return link(span.target.trim(), span.label?.trim());
  if (span.url) return anchor(span.url, span.text);
  if (span.strong) return `<strong>${renderInline(span.strong, link)}</strong>`;
  return `<em>${renderInline(span.em, link)}</em>`;
}
