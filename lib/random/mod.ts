/** Seeded random streams. Each derives from a key, so an episode is the same wherever it runs. */

import { createHash } from "node:crypto";
import { uniformFloat64 } from "pure-rand/distribution/uniformFloat64";
import { xoroshiro128plusFromState } from "pure-rand/generator/xoroshiro128plus";

/** Draws the next number of a seeded stream, from 0 up to but not including 1. */
export type Random = () => number;

/** The four 32-bit words that a xoroshiro128+ stream starts from. */
export type RandomState = readonly number[];

export function randomStateOf(...key: readonly (string | number)[]): RandomState {
  const digest = createHash("sha256").update(JSON.stringify(key)).digest();
  return [0, 4, 8, 12].map((at) => digest.readInt32LE(at));
}

export function randomFromState(state: RandomState): Random {
  const generator = xoroshiro128plusFromState(state);
  return () => uniformFloat64(generator);
}

/** The stream that belongs to a key, such as (seed, scene, case, purpose). Streams never share state. */
export function randomStream(...key: readonly (string | number)[]): Random {
  return randomFromState(randomStateOf(...key));
}

export function uniform(random: Random, low: number, high: number): number {
  return low + (high - low) * random();
}

export function shuffled<T>(random: Random, items: readonly T[]): T[] {
  const order = [...items];
  for (let i = order.length - 1; i > 0; i--) {
    const j = Math.floor(random() * (i + 1));
    [order[i], order[j]] = [order[j], order[i]];
  }
  return order;
}

/** A draw from the standard normal distribution. */
export function normal(random: Random): number {
  return Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());
}
