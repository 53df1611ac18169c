import { caseProblem } from "../lib/generators/mod.ts";
import { searchHomes } from "../lib/generators/search/homes.ts";
import { defineSuite, replaceCases } from "../lib/scene/mod.ts";

export default defineSuite({
  description: "Searches to train on, in 1,000 homes with the tuning items and words; --limit takes fewer cases",
  scenes: () =>
    searchHomes(30_000, "tuning")
      .map((home) => replaceCases(home, home.cases.filter((one) => !caseProblem(home, one))))
      .take(1000),
  sceneFor: (seed) => searchHomes(seed, "tuning").next().value,
});
