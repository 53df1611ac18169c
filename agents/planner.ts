import { defineAgent, Follower } from "../lib/agent/mod.ts";
import { distanceField, widen } from "../lib/route/mod.ts";
import { layoutOfMap } from "../lib/scene/mod.ts";

const MARGIN_M = 0.04;
const MAX_DRIFT_M = 0.2;

export default defineAgent({
  description: "Follows the shortest path with the full map: the ceiling",
  isBaseline: true,
  needs: ["pose", "goal", "map"],
  start({ robot, stepS }) {
    let follower: Follower | undefined;
    return ({ pose, goal, map }) => {
      const layout = layoutOfMap(map), { solids } = layout, region = layout.regionAround(goal.target, goal.arrivalM);
      if (region.contains(pose.x, pose.y)) return { kind: "finish" };
      if (!follower || follower.track(pose) > MAX_DRIFT_M) {
        const path = distanceField(solids, robot.radiusM, region).pathFrom(pose.x, pose.y);
        if (!path) return { kind: "give_up" };
        follower = new Follower(robot, stepS, solids, widen(path, solids, robot.radiusM + MARGIN_M));
      }
      return follower.steer(pose);
    };
  },
});
