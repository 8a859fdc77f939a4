const ENTITIES: Record<string, string> = {
  "&": "&amp;",
  "<": "&lt;",
  ">": "&gt;",
  '"': "&quot;",
};

export function escapeHtml(text: string): string {
  return text.replace(/[&<>"]/g, (character) => ENTITIES[character]);
}

export function anchor(url: string, text: string, rel?: string): string {
  const relation = rel ? ` rel="${rel}"` : "";
  return `<a${relation} href="${escapeHtml(url)}">${escapeHtml(text)}</a>`;
}

/** Joins pieces of markup, leaving out the empty ones. */
export function lines(...pieces: string[]): string {
  return pieces.filter((piece) => piece !== "").join("\n");
}
