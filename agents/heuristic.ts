import { defineAgent } from "../lib/agent/mod.ts";
import { asDisc, holdOptions, scoreRollouts } from "../lib/control/mod.ts";
import { LocalPlanner } from "../lib/planning/mod.ts";

export default defineAgent({
  description: "JevNav's classical decider: a route, a local costmap, and the best of 24 commands",
  isBaseline: true,
  needs: ["pose", "goal", "scan", "map"],
  options: holdOptions,
  start(context) {
    const planner = new LocalPlanner(asDisc(context));
    return (observation) => {
      const planning = planner.prepare(observation);
      if ("kind" in planning) return planning;
      const scores = scoreRollouts(planning.costmap, planning.rollouts);
      return planner.drive(planning.rollouts[scores.indexOf(Math.max(...scores))].command, planning.holdS);
    };
  },
});
