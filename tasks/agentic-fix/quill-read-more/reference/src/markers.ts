// Comments survive rendering as markers, so later steps can find their place in the HTML.
const FOLD = /\n?<!--more-->/gi;
const MARKER = /\n?<!--[\w ]*-->/g;

export function hasFold(html: string): boolean {
  return html.search(FOLD) !== -1;
}

export function aboveFold(html: string): string {
  return html.split(FOLD)[0];
}

export function stripMarkers(html: string): string {
  return html.replace(MARKER, "");
}
