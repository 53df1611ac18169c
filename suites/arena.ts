import { defineSuite } from "../lib/scene/mod.ts";

/**
 * In JevNav's `open`, `slalom` and `crossing`, a slow differential robot must come within 0.3 m of the goal without
 * touching anything. The movers differ from seed to seed.
 *
 * @reference Generated scenes
 */
export default defineSuite({
  description: "JevNav's three arenas, with its robot and rules",
  scenes: ["open", "slalom", "crossing"].map((id) => `../scenes/arena/${id}.json`),
});
