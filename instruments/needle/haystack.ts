import { deck, seededRandom } from "../../src/base/random.ts";
import { writeProse } from "../timed-prompts/prose.ts";

export const ABSENT = "NONE";

/** `position` runs from 0 at the start of the prose to 1 at its end. */
type Fact = { sentence: string; position: number };

/** `code` is null where the notes give none. */
export type Question = { text: string; code: string | null; facts: Fact[] };

/** All of a haystack but its prose. Its questions are the plain ones, then the two-hop, then the absent. */
export type Plan = { seed: string; title: string; questions: Question[]; lookAlikes: Fact[] };

const COLOURS = (
  "red blue green yellow black white orange purple brown silver golden pink " +
  "amber violet copper ivory gray olive coral bronze crimson jade"
).split(" ");
const PLACES = (
  "vault gate cellar tower cabin garage studio workshop archive stable attic lodge " +
  "barn depot pantry gallery shed office warehouse library kitchen laboratory"
).split(" ");
const KEEPERS = "Maria Daniel Sofia Omar Helen Victor Nina Peter Laura Ivan Grace Simon".split(" ");

/** Each question takes a colour and a place of its own, and two questions are not plain. */
export const MOST_NEEDLES = Math.min(COLOURS.length, PLACES.length) - 2;

export function positionOf(index: number, needles: number): number {
  return needles === 1 ? 0.5 : index / (needles - 1);
}

export function planHaystack(seed: string, needles: number): Plan {
  const random = seededRandom(`facts:${seed}`);
  const [nextColour, nextPlace] = [deck(COLOURS, random), deck(PLACES, random)];
  const nextKeeper = deck(KEEPERS, random);
  const drawn = new Set<string>();
  function newCode(): string {
    const code = String(100_000 + Math.floor(random() * 900_000));
    if (drawn.has(code)) return newCode();
    drawn.add(code);
    return code;
  }
  const codeFact = (subject: string, code: string, position: number): Fact => ({
    sentence: `The access code of the ${subject} is ${code}.`,
    position,
  });
  const keeperFact = (subject: string, keeper: string, position: number): Fact => ({
    sentence: `${keeper} is in charge of the ${subject}.`,
    position,
  });

  const pairs = Array.from({ length: needles + 2 }, () => ({ colour: nextColour(), place: nextPlace() }));
  const lookAlikes: Fact[] = [];
  const questions = pairs.map(({ colour, place }, index): Question => {
    // So each subject has one look-alike of its colour, and one of its place.
    const lookAlike = `${colour} ${pairs[(index + 1) % pairs.length]?.place}`;
    lookAlikes.push(codeFact(lookAlike, newCode(), random()));
    const [subject, code] = [`${colour} ${place}`, newCode()];
    const text = `What is the access code of the ${subject}?`;
    if (index < needles) return { text, code, facts: [codeFact(subject, code, positionOf(index, needles))] };
    if (index > needles) return { text, code: null, facts: [] };

    const keeper = nextKeeper();
    lookAlikes.push(keeperFact(lookAlike, nextKeeper(), random()));
    // The two hops are half the haystack apart, in either order.
    const position = random();
    return {
      text: `What is the access code of the place that ${keeper} is in charge of?`,
      code,
      facts: [keeperFact(subject, keeper, position), codeFact(subject, code, (position + 0.5) % 1)],
    };
  });
  // Haystacks differ from their first tokens, so that none is found in the cache of another.
  return { seed, title: `Notebook ${Math.floor(1000 + random() * 9000)}`, questions, lookAlikes };
}

/** The plan's facts, each between two sentences of this many characters of prose. */
export function writeHaystack({ seed, title, questions, lookAlikes }: Plan, characters: number): string {
  const prose = writeProse(seededRandom(`prose:${seed}`), characters);
  const facts = [...questions.flatMap((question) => question.facts), ...lookAlikes];
  const parts = [`${title}\n\n`];
  const sentenceStart = /(?<=^|\.\s+)\S|$/g;
  let written = 0;
  for (const { sentence, position } of facts.sort((a, b) => a.position - b.position)) {
    sentenceStart.lastIndex = Math.floor(position * prose.length);
    const at = sentenceStart.exec(prose)?.index ?? prose.length;
    parts.push(prose.slice(written, at), `${sentence} `);
    written = at;
  }
  return [...parts, prose.slice(written)].join("").trimEnd();
}

/** The question comes last, so that every prompt on one haystack shares its prefix. */
export function promptFor(haystack: string, question: Pick<Question, "text">): string {
  const task = `Answer from the notes above, with the code alone. If they do not give it, answer ${ABSENT}.`;
  return `${haystack}\n\n${task}\n${question.text}`;
}
