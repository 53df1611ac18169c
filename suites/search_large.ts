import { searchHomes } from "../lib/generators/search/homes.ts";
import { defineSuite } from "../lib/scene/mod.ts";

export default defineSuite({
  description: "Find a small thing: tune on 150 searches, and confirm on 300 with other homes, items and words",
  *scenes() {
    // The suite is frozen: a test holds the hash of its scenes.
    yield* searchHomes(20_000, "tuning").take(30);
    yield* searchHomes(21_000, "held_out").take(60);
  },
});
