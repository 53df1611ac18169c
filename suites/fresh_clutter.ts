import { CLUTTER_LEVELS, generateClutter } from "../lib/generators/mod.ts";
import { defineSuite } from "../lib/scene/mod.ts";

const LEVELS = Object.keys(CLUTTER_LEVELS) as (keyof typeof CLUTTER_LEVELS)[];

export default defineSuite({
  description: "1,000 fields of posts to train on, none of which is in clutter; --limit takes fewer",
  *scenes() {
    for (let seed = 1000; seed < 1250; seed++) {
      for (const level of LEVELS) yield generateClutter(level, seed);
    }
  },
  sceneFor: (seed) => generateClutter(LEVELS[seed % LEVELS.length], seed),
});
