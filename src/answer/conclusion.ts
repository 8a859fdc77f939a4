import { answerStart } from "./label.ts";
import { textAfter, textBefore } from "./mentions.ts";
import type { Statement } from "./statements.ts";

const SENTENCE_END = /[.!?] |\n/;

const FILLER =
  /^(?:(?:so|thus|hence|therefore|then|it's|it is|option|choice|worker|only|just|a|an|the|no|wait|actually)\b|[ ,:(<•—-])*$/i;
const CHOOSES =
  /(?:\b(?:answer|verdict|rating|score|effort|choice|pick|result|order|plan|sequence|conclusion|decision|worker|route|(?:correct|right|best|cheapest) \w+)(?: is| are| would be| should be| of)?:?\s{0,2}(?<=(?:is|are|be|of|:)\s{1,2})|\b(?:choose|pick|select|recommend|say|use|go(?:es|ing)? (?:with|to|for)|(?:send|sent|route|routed|assign|assigned)(?: \w+){0,3} to|leaves|(?:rate|give)(?: \w+){0,2}) )(?:• |(?:an?|as|at|the|option|choice|worker|only) ){0,3}\(?$/i;
const IS_CHOSEN =
  /^\)? (?:(?:is|are|seems) (?:the |my )?(?:correct|right|best|answer|only|cheapest|choice|pick)|should (?:handle|take|do|get)|(?:handles|takes|gets|will (?:handle|take|do)) (?:it|this)|wins|it is[.!])/i;
const QUALIFIES = /^ (?:can|has|fits|holds|meets|needs|qualifies|reads|remains)\b/i;
const INFERS = /\b(?:so|therefore|thus|hence|overall|in conclusion|in the end)\b|= ?$/i;
export const CORRECTS = /\b(?:wait|actually|correction|on second thoughts?|on reflection|i meant?)\b/i;
const IS_REASON =
  /\b(?:because|since|while|although|whereas|given|with|which|as(?! (?:an? )?$))\b(?:(?!\bso\b)[^,;:])*$|\([^()]{2,}$/i;
const WAVERS_BEFORE =
  /(?:^|\b(?:but|though|although|however)\b.{0,30}|[,(] ?)\b(?:or|alternatively|maybe|perhaps|possibly|probably|likely|guess|(?:could|might|may) (?:also |well )?be)\b[^,;]{0,24}$/i;
const WAVERS_AFTER =
  /^ (?:(?:is|could|would|might|may) (?:also|equally|just as) (?:be )?(?:correct|right|possible|valid|fine|good|work)|is (?:also )?(?:arguable|defensible)|(?:would work|works|is possible) too)(?![^.\n]*\b(?:but|if)\b)/i;

const TRY = "(?:use|try|pick|choose|(?:fall back|send it|switch) to)";
const FALLS_BACK = new RegExp(
  String.raw`\b(?:(?:or|otherwise|else|failing that|fallback|backup|as well as)[,:]?(?: ${TRY})?|if\b[^.\n]{1,80} ${TRY}) $`,
  "i",
);
const ON_A_CONDITION = /^ (?:if|as (?:a |the )?(?:fallback|backup))\b/i;
const CONTRARY_TO_FACT = /\b(?:were|was|had|would)\b/i;
const IS_OVERRULED = /^,? but [^.\n]{0,40}\b(?:private|confidential|cannot|can't|not allowed)\b/i;

/** Whether these words bring in a second choice: "otherwise", "if it is busy, use". */
export function offersFallback(lead: string): boolean {
  return FALLS_BACK.test(lead) && !CONTRARY_TO_FACT.test(lead);
}

/** The statement in its sentence. */
function situate<T>(text: string, statement: Statement<T>) {
  const before = textBefore(text, statement.start);
  const after = textAfter(text, statement.end);
  const lead = before.split(SENTENCE_END).at(-1) ?? "";
  const isSupposed = /^(?:• )?(?:if|had|unless|normally|otherwise|initially|at first)\b/i.test(lead);
  const isBare = FILLER.test(lead) && /^[)>]?(?:[.!](?:\s|$)|\n|$)/.test(after);
  const isOnlyOne = /\bonly $/i.test(lead) && QUALIFIES.test(after);
  const isNamed = !isSupposed && (CHOOSES.test(before) || IS_CHOSEN.test(after) || isOnlyOne);
  const isConceded = /\bcheapest\b/i.test(lead) && IS_OVERRULED.test(after);
  const [rest = ""] = after.split(SENTENCE_END, 1);
  const isConditional = /[,;] $/.test(lead) && ON_A_CONDITION.test(rest);
  const isFallback = (offersFallback(lead) || isConditional) && !CONTRARY_TO_FACT.test(rest);
  return {
    statement,
    isAside: isConceded || (!isNamed && !isFallback && IS_REASON.test(lead)),
    isChosen: isBare || isNamed,
    isInferred: !isSupposed && INFERS.test(lead),
    isCorrection: CORRECTS.test(before),
    wavers: isFallback || WAVERS_BEFORE.test(lead) || WAVERS_AFTER.test(after),
    standsAlone: FILLER.test(lead) && /^(?:[^\p{L}\d ]| [^\p{L}\d+=×/]| because| since|$)/iu.test(after),
  };
}

/**
 * The statement that a reply settles on: the one after its last "Answer:", else the last that it chooses or
 * infers, else the one it opens with. If it settles on none, `otherwise` picks among those it made.
 */
export function conclusionOf<T>(
  text: string,
  statements: Statement<T>[],
  otherwise: (statements: Statement<T>[]) => Statement<T> | undefined,
): Statement<T> | undefined {
  const labelled = answerStart(text);
  const [hasLabel, start] = [labelled !== undefined, labelled ?? 0];
  const firstSentenceEnd = start + (text.slice(start).split(SENTENCE_END, 1)[0]?.length ?? 0);

  const all = statements.filter((each) => each.start >= start).map((each) => situate(text, each));
  const main = all.some(({ isAside }) => !isAside) ? all.filter(({ isAside }) => !isAside) : all;
  const first = main.find(({ statement }) => statement.start < firstSentenceEnd);
  const opening = hasLabel || (first?.standsAlone && !first.statement.isList) ? first : undefined;

  const last = main.findLast(({ statement, isChosen, isInferred, isCorrection, wavers }) => {
    if (!opening) return isChosen || isInferred;
    // What follows an answer mostly explains it.
    if (statement.start < firstSentenceEnd) return !wavers && (isChosen || isInferred);
    return isChosen && (isCorrection || !hasLabel);
  });
  const chosen = (last ?? opening)?.statement ?? otherwise(main.map(({ statement }) => statement));
  if (!chosen) return undefined;

  const index = all.findIndex(({ statement }) => statement === chosen);
  const [earlier, current, later] = [all[index - 1], all[index], all[index + 1]];
  const other = later?.wavers ? later : current?.wavers && !current.isCorrection ? earlier : undefined;
  if (!other || String(other.statement.values) === String(chosen.values)) return chosen;
  return { ...chosen, values: [...chosen.values, ...other.statement.values], isHedged: true };
}
