import { defineAgent } from "../lib/agent/mod.ts";
import { holdOptions } from "../lib/control/mod.ts";
import { MaplessNavigator } from "../lib/planning/mod.ts";

export default defineAgent({
  description: "Has no map: builds one from the lidar, plans through the unknown, and follows with a dynamic window",
  isBaseline: true,
  needs: ["pose", "goal", "scan"],
  options: holdOptions,
  start(context) {
    const navigator = new MaplessNavigator(context);
    return (observation) => navigator.decide(observation);
  },
});
