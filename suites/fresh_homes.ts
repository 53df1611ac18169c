import { generateHome } from "../lib/generators/mod.ts";
import { defineSuite, withoutRoomsAndItems } from "../lib/scene/mod.ts";

export default defineSuite({
  description: "1,000 homes that are generated as the run starts; --limit takes fewer cases",
  *scenes() {
    // The suite is frozen, down to the text of its scenes.
    for (let seed = 1000; seed < 2000; seed++) yield withoutRoomsAndItems(generateHome(seed));
  },
  sceneFor: (seed) => withoutRoomsAndItems(generateHome(seed)),
});
