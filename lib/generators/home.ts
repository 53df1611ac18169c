import { quote, refuse } from "../input/mod.ts";
import type { Scene } from "../scene/mod.ts";
import { furnishedHome } from "./homes/mod.ts";
import { withCases } from "./cases.ts";

export const CASES_PER_HOME = 7;

/**
 * A furnished home with rooms, items and cases, the same for the same seed. Seeds 0 to 11 are the suite `homes`.
 *
 * @param seed A whole number, from 0.
 * @param cases How many cases it gets.
 */
export function generateHome(seed: number, cases: number = CASES_PER_HOME): Scene {
  for (const [name, value] of Object.entries({ seed, cases })) {
    if (Number.isSafeInteger(value) && value >= 0) continue;
    refuse("generate a home", `"${name}" must be a whole number from 0: got ${quote(value)}`);
  }
  return withCases(furnishedHome(seed), cases, seed);
}
