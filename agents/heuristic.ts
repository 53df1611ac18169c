import { defineAgent, holdOptions } from "../lib/agent/mod.ts";
import { Cockpit, scoreRollouts } from "../lib/protocols/costmap/mod.ts";

export default defineAgent({
  description: "JevNav's classical decider: a route, a local costmap, and the best of 24 commands",
  isBaseline: true,
  needs: ["pose", "goal", "scan", "map"],
  options: holdOptions,
  start(context) {
    const cockpit = new Cockpit(context);
    return (sensed) => {
      const outlook = cockpit.look(sensed);
      if ("kind" in outlook) return outlook;
      const scores = scoreRollouts(outlook.costmap, outlook.rollouts);
      return cockpit.drive(outlook.rollouts[scores.indexOf(Math.max(...scores))].command, outlook.holdS);
    };
  },
});
