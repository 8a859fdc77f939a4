import { type Mention, textAfter, textBefore } from "./mentions.ts";

/** Mentions that belong together: "B", "B or C", "C → A → B", or the lines of a list. */
export type Statement<T> = {
  values: T[];
  start: number;
  end: number;
  /** It offers alternatives. */
  isHedged: boolean;
  /** It runs over several lines, one value on each. */
  isList: boolean;
};

const REFUSED_BEFORE =
  /(?:\b(?:not|never|neither|nor|cannot|than|instead of|unlike|over|beats|except|rules? out|ruling out|eliminates?|eliminating|excludes?|excluding|avoid(?:s|ed|ing)?)|n't)(?: (?:be|use|pick|choose|send|route|go|say|it|this|to|with|for|an?|the|option|choice|worker|step)){0,4} \(?$/i;
const REFUSED_AFTER =
  /^\)?(?::| [-—])? (?:(?:is|are|was|would be|seems) (?:also )?(?:not|wrong|incorrect|out|too|ruled out|excluded|unsuitable|tempting|irrelevant|unnecessary|ineligible|disqualified|forbidden)|does(?: not|n't) (?:qualify|apply|matter)|isn't|aren't|cannot|can't|won't|lacks|fails)\b/i;
const IN_A_QUESTION = /^[^.!?\n]*\?/;

const LINKS =
  /\b(?:or|and|then|first|second|third|next|finally|lastly|last|followed by|after that|do|steps?|options?|maybe|possibly|perhaps|probably|else|even|to|an?)\b|\(\w[^()\n]*\)|\d[.)]|[\s,;/&|+→>().•—-]/gi;
const OFFERS_ANOTHER = /\b(?:or|maybe|possibly|perhaps)\b/i;
const GOES_ON_AS_A_SENTENCE = /^ (?!(?:or|and|then|followed|because|since|are|need|require|[a-h])\b)\p{L}/iu;
const OPENS_A_LINE = /(?:^|\n)(• )?(?:(?:step|option|first|then|next|finally),? )?\(?$/i;

const AFTER_A_LABEL = /\banswer: $/i;
const MORE_SUBJECTS_AND_A_VERB =
  /^(?:(?:,|,? and|,? or) [\w.-]{1,60}){0,6}(?: \(\w+\))? (?:is|are|was|were|has|have|would|costs?|can|cannot|lacks?)\b/i;

/** Whether the words after a mention make it the subject of a remark: "falcon and sphinx are in the cloud". */
export function isSubject(after: string): boolean {
  return MORE_SUBJECTS_AND_A_VERB.test(after);
}

/** How a line that opens with the mention is laid out. The lines of one list look alike. */
function layoutOf(text: string, { start, end }: Mention<unknown>): string | undefined {
  const [before, after] = [textBefore(text, start), textAfter(text, end)];
  const isBare = /^[.,)]{0,2}(?:\n|$)/.test(after);
  const opening = OPENS_A_LINE.exec(before);
  if (!opening) return isBare && AFTER_A_LABEL.test(before) ? "bare" : undefined;
  if (opening[1]) return "bullet";
  if (isBare) return "bare";
  return /^(?:[.):]| [-—(|])/.test(after) ? "described" : undefined;
}

function isLinked<T>(text: string, statement: Statement<T>, next: Mention<T>): boolean {
  const gap = text.slice(statement.end, next.start);
  if (gap.length > 80 || gap.includes("\n\n") || gap.replace(LINKS, "") !== "") return false;
  if (OFFERS_ANOTHER.test(gap)) return true;
  if (gap.includes("\n") && !/[,→]/.test(gap)) return false;
  if (gap === " (") return false;
  // After "none" or a dash, several names can share one remark.
  const isSetApart = /—| - /.test(gap) || /\bnone$/i.test(textBefore(text, statement.end));
  if (statement.values.length === 1 && isSetApart && isSubject(textAfter(text, next.end))) return false;
  // In "B. C needs more", and in "B, C needs more", C starts a remark.
  const mayBeRemark = gap.includes(".") || (statement.values.length === 1 && /^(?:[,;]| [-—]) $/.test(gap));
  return !(mayBeRemark && GOES_ON_AS_A_SENTENCE.test(textAfter(text, next.end)));
}

/** What a reply puts forward. What it asks, or names only to refuse, is left out. */
export function statementsOf<T>(text: string, mentions: Mention<T>[]): Statement<T>[] {
  const statements: Statement<T>[] = [];
  let list: { statement: Statement<T>; layout: string; seen: Set<T>; index: number } | undefined;
  let open: Statement<T> | undefined;
  let refusedUpTo: Statement<T> | undefined;

  for (const mention of mentions) {
    const { value, start, end } = mention;
    const alone = { values: [value], start, end, isHedged: false, isList: false };
    const [layout, after] = [layoutOf(text, mention), textAfter(text, end)];
    const isAlsoRefused = refusedUpTo && /^ (?:or|and) $/i.test(text.slice(refusedUpTo.end, start));
    const isAsked = !layout && IN_A_QUESTION.test(after) && !AFTER_A_LABEL.test(textBefore(text, start));
    refusedUpTo = isAlsoRefused || REFUSED_BEFORE.test(textBefore(text, start)) ? alone : undefined;
    if (refusedUpTo || isAsked || REFUSED_AFTER.test(after)) {
      // "A and C are wrong" refuses both.
      if (!refusedUpTo && open && /^,? (?:or|and) $/i.test(text.slice(open.end, start))) statements.pop();
      open = undefined;
      continue;
    }

    if (AFTER_A_LABEL.test(textBefore(text, start))) list = undefined;
    const lineBreaks =
      list && layout === list.layout ? text.slice(list.statement.end, start).split(/\n+/).length - 1 : 0;
    if (lineBreaks > 1) list = undefined;
    // A value that comes again on a line of its own is the conclusion from the lines above.
    const concludes = layout !== "bullet" && list?.seen.has(value);
    if (list && lineBreaks === 1 && !concludes) {
      // What else the line above names is its explanation.
      statements.length = list.index + 1;
      open = Object.assign(list.statement, { end, isList: true });
      open.values.push(value);
      list.seen.add(value);
    } else if (open && isLinked(text, open, mention)) {
      open.isHedged ||= OFFERS_ANOTHER.test(text.slice(open.end, start));
      open.values.push(value);
      open.end = end;
    } else {
      open = alone;
      if (layout) list = { statement: open, layout, seen: new Set([value]), index: statements.length };
      statements.push(open);
    }
    if (list && statements[list.index] !== list.statement) list = undefined;
  }
  return statements;
}
