import { z } from "zod";
import { defineAgent, Heading } from "../lib/agent/mod.ts";
import {
  buildCostmap,
  commandsFor,
  Navigator,
  rollOutAll,
  scoreRollouts,
  usualHoldS,
} from "../lib/protocols/costmap/mod.ts";
import { shuffled } from "../lib/scene/mod.ts";

export default defineAgent({
  description: "JevNav's classical decider: a route, a local costmap, and the best of 24 commands",
  isBaseline: true,
  needs: ["pose", "goal", "scan", "map"],
  options: z.object({
    holdS: z.number().positive().max(10).optional().describe("How long each command runs; by default, 0.3 m of travel"),
  }),
  start(context) {
    const { robot, stepS, random, options: { holdS = usualHoldS(robot) } } = context;
    const heading = new Heading(robot, stepS), rollouts = rollOutAll(commandsFor(robot), holdS, stepS);
    let navigator: Navigator | undefined;
    return (sensed) => {
      const { pose, scan } = sensed;
      navigator ??= new Navigator(context, sensed);
      if (navigator.region.contains(pose.x, pose.y)) return { kind: "finish" };
      navigator.update(sensed);
      const costmap = buildCostmap(scan, pose, heading.imagine(pose), robot.radiusM, navigator.route, navigator.alongM);
      const order = shuffled(random, rollouts), scores = scoreRollouts(costmap, order);
      return heading.drive(order[scores.indexOf(Math.max(...scores))].command, holdS);
    };
  },
});
