import { sha256 } from "./hash.ts";

/** From 0 up to, but never, 1. */
export type Random = () => number;

/** A 32-bit xorshift generator: the same seed gives the same numbers on every machine. */
export function seededRandom(seed: string): Random {
  let state = Number.parseInt(sha256(seed).slice(0, 8), 16) || 1;
  return () => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return (state >>> 0) / 2 ** 32;
  };
}

/** Deals every card once, in a random order, before it deals any again. */
export function deck<T>(cards: readonly T[], random: Random): () => T {
  let left: T[] = [];
  return () => {
    if (left.length === 0) left = [...cards];
    return left.splice(Math.floor(random() * left.length), 1)[0] as T;
  };
}
