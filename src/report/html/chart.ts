import { type PlotOptions, plot } from "@observablehq/plot";
import { parseHTML } from "linkedom";
import { Markup } from "./markup.ts";

export const FONT_SIZE = 12;

/** Draws a chart now, so that the page needs no library. The page's own style sheet colours it. */
export function chart(options: PlotOptions): Markup {
  const svg = plot({ ...options, document: parseHTML("<html></html>").document });
  // The content security policy allows no style but the page's.
  svg.querySelector("style")?.remove();
  svg.setAttribute("class", "chart");
  svg.setAttribute("role", "img");
  svg.setAttribute("font-size", String(FONT_SIZE));
  svg.removeAttribute("font-family");
  return new Markup(svg.outerHTML);
}
