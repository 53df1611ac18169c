import { objectNavHomes } from "../lib/generators/object_nav/mod.ts";
import { defineSuite } from "../lib/scene/mod.ts";

export default defineSuite({
  description: "ObjectNav in 1,000 homes that are generated as the run starts; --limit takes fewer cases",
  scenes: () => objectNavHomes(7000, "tuning").take(1000),
  sceneFor: (seed) => objectNavHomes(seed, "tuning").next().value,
});
