import { distanceM, type Point } from "../../../geometry/mod.ts";
import { LEGENDS } from "../questions.ts";
import { aimAt } from "./aim.ts";
import { freeSpace } from "./free_space.ts";
import { MotionHistory } from "./motion_history.ts";
import { movingObjects, nameOf, nearbyObjects, targetObject } from "./objects.ts";
import { Openings } from "./openings.ts";
import type { Surroundings } from "./surroundings.ts";
import type { DrivePicks, RecentMotion, RelativeState, WayToTarget } from "./types.ts";
import { describeBearing } from "./words.ts";

/** Builds the robot-relative state: the target, nearby objects, and the ways past what blocks the straight line. */

export { type RelativeObservation, Surroundings } from "./surroundings.ts";
export type * from "./types.ts";

/** What a state has to steer by, beside the target's bearing. */
export type Guidance = "way" | "bearing" | "route";

const CLEAR_MARGIN_M = 0.04;

/** What stops a straight drive at the target's centre short of the goal region; undefined if nothing does. */
function blockerOf(around: Surroundings): string | undefined {
  const { region, position } = around;
  const lineRad = around.directionRad(region.center);
  const { lengthM, by } = around.sweep(lineRad, distanceM(position, region.center), CLEAR_MARGIN_M);
  const arrives = region.contains(
    ...around.pointAt(lineRad, Math.max(0, lengthM - Math.min(0.05, region.arrivalM / 2))),
  );
  if (arrives || region.contains(...position)) return undefined;
  if (by === "moving") return "obstacle";
  return by && by !== region.target ? nameOf(by) : "wall";
}

/** Describes what lies around the robot, decision by decision. */
export class StateBuilder {
  readonly #guidance: Guidance;
  readonly #history = new MotionHistory();
  #openings = new Openings();
  #legsAfter: number | undefined;

  constructor(guidance: Guidance) {
    this.#guidance = guidance;
  }

  /** `routeAhead` is the oracle's look-ahead point. */
  build(around: Surroundings, lastDrive?: DrivePicks, routeAhead?: Point): RelativeState {
    const { pose, observation: { goal, timeS } } = around;
    // The openings are ranked by the way to one target.
    if (goal.legsAfter !== this.#legsAfter) this.#openings = new Openings();
    this.#legsAfter = goal.legsAfter;
    const recent = this.#history.update(pose, timeS, lastDrive);
    return {
      task: LEGENDS[this.#guidance],
      goal: `Go to the ${goal.label}`,
      robot: { last_drive: lastDrive, recent },
      objects: [targetObject(around), ...nearbyObjects(around)],
      moving: movingObjects(around),
      way_to_target: this.#guidance === "way" ? this.#wayToTarget(around, recent, lastDrive) : undefined,
      route_ahead: routeAhead && describeBearing(aimAt(around, routeAhead).directionRad - pose.yawRad),
      free_space: this.#guidance === "bearing" ? freeSpace(around) : undefined,
    };
  }

  #wayToTarget(around: Surroundings, { pattern }: RecentMotion, lastDrive?: DrivePicks): WayToTarget {
    const blocker = blockerOf(around);
    if (blocker !== undefined) {
      return {
        state: "blocked",
        blocked_by: blocker,
        open_sides: this.#openings.list(
          around,
          pattern === "stuck" && lastDrive?.x === "forward",
          lastDrive?.yaw !== "none",
        ),
      };
    }
    this.#openings.pass(around);
    return { state: "clear" };
  }
}
