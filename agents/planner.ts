import { defineAgent } from "../lib/agent/mod.ts";
import { MapNavigator } from "../lib/planning/mod.ts";
import { holdOptions } from "../lib/control/mod.ts";

export default defineAgent({
  description: "Follows the shortest path with the full map, and steers round movers: the ceiling",
  isBaseline: true,
  isCeiling: true,
  needs: ["pose", "goal", "map", "movers"],
  options: holdOptions,
  start(context) {
    const navigator = new MapNavigator(context);
    return (observation) => navigator.decide(observation, observation.goal);
  },
});
