import { deck, type Random } from "../../src/base/random.ts";

/** For a server that counts no tokens. Tokenizers differ by a tenth or so either way. */
export const TYPICAL_CHARACTERS_PER_TOKEN = 4.9;

const WORDS = {
  person:
    "baker, teacher, farmer, doctor, painter, driver, student, sailor, clerk, nurse, neighbour, visitor, " +
    "merchant, engineer, mayor, cook, pilot, writer, singer, judge, hunter, guard, banker, priest",
  thing:
    "basket, ladder, letter, wagon, blanket, bottle, clock, table, mirror, barrel, map, coat, " +
    "engine, bucket, drum, rope, lamp, chair, boat, hammer, carpet, wheel, bell, picture",
  quality:
    "heavy, narrow, broken, plain, wooden, borrowed, small, ancient, cheap, wet, strange, round, " +
    "useful, dirty, bright, spare, missing, famous, tiny, rough, elegant, modern, fragile, huge",
  did:
    "carried, repaired, sold, painted, measured, found, cleaned, moved, examined, dropped, bought, wrapped, " +
    "described, lifted, ordered, returned, covered, admired, delivered, tested, lost, packed, drew, ignored",
  where:
    "near the river, behind the school, at the market, on the hill, beside the road, in the orchard, " +
    "under the bridge, by the harbor, outside the church, across the square, in the valley, along the canal",
  when:
    "before dawn, after lunch, that winter, on Monday, at sunset, during the storm, " +
    "last spring, around noon, a week later, every evening, after the harvest, on Friday",
  because:
    "the roads were closed, nobody else had time, prices had risen, the rain had stopped, " +
    "guests were expected, the train was late, the wind had turned, money was short, " +
    "the fair had begun, the light was fading, work was slow, the children had asked",
};

const PATTERNS = [
  "the {person} {did} a rather {quality} {thing} {where} {when}.",
  "{when}, the {person} {did} the {thing}, because {because}.",
  "although {because}, the {quality} {thing} stayed {where}.",
  "it was the {person} who {did} the {quality} {thing} {where}.",
  "the {person} told the {person} {when} that {because}.",
  "nobody {where} knew why the {person} {did} such a very {quality} {thing}.",
  "since {because}, the {person} waited {where} with the {thing}.",
  "people said that the {thing} looked {quality}, so the {person} {did} it {when}.",
];

/**
 * Paragraphs of at least this many characters in all, and less than a sentence more. Words are dealt from
 * decks, so every stretch has nearly the same tokens per character, and a short sample can size a long text.
 */
export function writeProse(random: Random, characters: number): string {
  const decks = new Map(Object.entries(WORDS).map(([kind, list]) => [kind, deck(list.split(", "), random)]));
  const nextPattern = deck(PATTERNS, random);
  const nextBreak = deck([" ", " ", " ", " ", " ", "\n\n"], random);
  const sentences: string[] = [];
  for (let length = 0; length < characters;) {
    const words = nextPattern().replace(/\{(\w+)\}/g, (_, kind) => decks.get(kind)?.() ?? "");
    const sentence = words.charAt(0).toUpperCase() + words.slice(1) + nextBreak();
    sentences.push(sentence);
    length += sentence.length;
  }
  return sentences.join("");
}

/** What a transcript keeps of a prompt made of this prose. */
export function abridge(prompt: string): string {
  const [head, tail] = [200, 300];
  const leftOut = prompt.length - head - tail;
  return leftOut > 0 ? `${prompt.slice(0, head)} [… ${leftOut} characters …] ${prompt.slice(-tail)}` : prompt;
}
