import { quote, refuse } from "../input/mod.ts";
import type { Scene } from "../scene/mod.ts";
import { furnishedHome } from "./homes/mod.ts";
import { withCases } from "./cases.ts";

export const CASES_PER_HOME = 7;

/**
 * A furnished home with rooms, items and cases, the same for the same seed. Seeds 0 to 11 are the suite `homes`.
 *
 * It is about 9 to 17 m a side, with 4 to 9 rooms, often L-shaped, and usually a corridor. Doorways are 0.8 to 1.6 m
 * wide, and a passage of at least 0.7 m reaches every room. Walls meet at right angles, there is one storey, and there
 * is no front door.
 *
 * @param seed A whole number, from 0.
 * @param cases How many cases it gets; {@link CASES_PER_HOME} by default.
 * @reference Generated scenes
 */
export function generateHome(seed: number, cases: number = CASES_PER_HOME): Scene {
  for (const [name, value] of Object.entries({ seed, cases })) {
    if (Number.isSafeInteger(value) && value >= 0) continue;
    refuse("generate a home", `"${name}" must be a whole number from 0: got ${quote(value)}`);
  }
  return withCases(furnishedHome(seed), cases, seed);
}
