/** The form that a prompt asks for, copied and not filled in. */
const PLACEHOLDER = /(?:final )?answer: <(?:letters?|number|verdict|worker)>/gi;

const NUMBERING = /^(?:step )?\d{1,2}[.):] (?=\S)/gim;

/** The words of a reply without Markdown, LaTeX, JSON or tags. Every kind of list gets the bullet "•". */
export function plainText(reply: string): string {
  const text = reply
    .replace(/\r\n?/g, "\n")
    .replace(/[‘’]/g, "'")
    .replace(/[‐‑–−]/g, "-")
    // Normalising sorts a run of accents, in quadratic time.
    .replace(/(\p{M}{30})\p{M}+/gu, "$1")
    .normalize("NFKC")
    .replace(/[^\S\n]+/g, " ")
    .replace(/^ ?```[a-z]{0,12} ?$/gm, (fence, at: number, all: string) =>
      // In a fence that closes on the next line, the word is the answer and no language.
      all.startsWith("\n```", at + fence.length) ? fence : "",
    )
    .replace(/<b>([^<]{1,200})<\/b>/g, "$1")
    .replace(/\\boxed ?\{|<answer>/gi, " Final answer: ")
    .replace(/\\(?:right|long(?:right)?)arrow|\\to\b|[-=]{1,2}>|[⇒➔➜⟶]/gi, "→")
    .replace(/<\/?(?:answer|strong|em|code|p)>|\\(?:text|math)[a-z]{0,4}|\\[()[\]]|\\/gi, "")
    .replace(PLACEHOLDER, "")
    .replace(/<([^<>\n]{1,200})>/g, "$1")
    .replace(/(?<=\d) \* (?=\d)/g, " × ")
    .replace(/^ ?[-*+] /gm, "• ")
    .replace(/[*`"“”$[\]{}]|(?<![\p{L}\d])['_]|['_](?![\p{L}\d])/gu, "")
    .replace(/^[ >#|]+/gm, "")
    .replace(/ +/g, " ")
    .replace(/ $/gm, "")
    .replace(/\n{3,}/g, "\n\n")
    .trim();
  // One line that starts with "7." is an answer. Several are a list.
  return (text.match(NUMBERING)?.length ?? 0) > 1 ? text.replace(NUMBERING, "• ") : text;
}
