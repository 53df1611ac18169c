import { bearingRad, type GoalRegion, type Point, type Shape } from "../geometry/mod.ts";
import { labelOf, type Obstacle } from "../scene/mod.ts";
import type { Sensor } from "./sensor.ts";

/**
 * `goal` says where the robot is to go.
 *
 * @reference Channels in detail
 */
export interface Goal {
  /** What the target is called. */
  readonly label: string;
  /** The straight distance from the robot's centre to the target's edge. */
  readonly rangeM: number;
  /** The turn that would face the target's centre; positive to the left. */
  readonly bearingRad: number;
  /** The robot has arrived when `rangeM` is below this and `wallBetween` is false. */
  readonly arrivalM: number;
  /** Whether a wall stands on the line to the target's nearest point. */
  readonly wallBetween: boolean;
  /** The target's centre, in the world frame. */
  readonly center: Point;
  /** The target's footprint, in the world frame; for a point goal, a circle of radius 0. */
  readonly target: Shape & { readonly id: string };
  /** In a task of several legs, how many follow this one. The next begins as the robot arrives; finish only at 0. */
  readonly legsAfter?: number;
}

/** The target that was nearest as its leg began, as seen from where the robot believes that it is. */
export const goal: Sensor<Goal> = ({ task }) => {
  let currentLeg = -1;
  let region: GoalRegion;
  return {
    visit(x, y, leg) {
      if (leg !== currentLeg) region = task.nearestRegion(x, y, leg);
      currentLeg = leg;
    },
    read({ believedPose: pose }) {
      const target = region.target as Obstacle;
      const goal: Goal = {
        label: labelOf(target),
        rangeM: region.rangeM(pose.x, pose.y),
        bearingRad: bearingRad(pose, region.center),
        arrivalM: region.arrivalM,
        wallBetween: !region.hasSight(pose.x, pose.y),
        center: [region.center[0], region.center[1]],
        target,
      };
      return task.legCount > 1 ? { ...goal, legsAfter: task.legCount - 1 - currentLeg } : goal;
    },
  };
};
