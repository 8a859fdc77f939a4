import { type HTMLElement, parse } from "node-html-parser";
import { expectThat } from "./gate-expect.ts";
import { GateFailure } from "./gates.ts";

export type Queryable = {
  /** Every element that matches a CSS selector. */
  all(selector: string): Element[];
  /** Fails the gate unless exactly one element matches. */
  one(selector: string): Element;
};

export type Element = Queryable & {
  /** With entities decoded, white space collapsed, and no scripts or styles. */
  text: string;
  attribute(name: string): string | undefined;
};

/** Bounds the parser's time and the depth of its recursion. */
const MAX_TAGS = 20_000;

const PARSING = { parseNoneClosedTags: true, blockTextElements: { script: false, style: false } };

/** `source` names the HTML in a failure, and `output` is stored with it. */
export function queryHtml(html: string, source: string, output?: string): Queryable {
  function read<T>(compute: () => T): T {
    try {
      return compute();
    } catch (error) {
      throw new GateFailure(`${source}: expected HTML, saw markup that cannot be read (${error})`, output);
    }
  }

  function within(parent: () => HTMLElement, where: string): Queryable {
    function all(selector: string): Element[] {
      // A bad selector is the gate's fault, so it must throw outside `read`.
      parse("<p></p>").querySelectorAll(selector);
      return read(() =>
        parent()
          .querySelectorAll(selector)
          .map((element) => ({
            ...within(() => element, `${where} ${selector}`),
            get text() {
              return read(() => element.text.replace(/\s+/g, " ").trim());
            },
            attribute: (name) => read(() => element.getAttribute(name)),
          })),
      );
    }
    return {
      all,
      one(selector) {
        const found = all(selector);
        expectThat(`${where}: the number of ${selector}`, found.length, output).toBe(1);
        return found[0] as Element;
      },
    };
  }

  let root: HTMLElement | undefined;
  return within(() => {
    if (html.split("<").length > MAX_TAGS) throw new RangeError(`more than ${MAX_TAGS} tags`);
    root ??= parse(html, PARSING);
    return root;
  }, source);
}
