import type { Drive } from "../agent/mod.ts";
import { standStill } from "../control/steering.ts";
import { distanceM, type Pose, wrapRad } from "../geometry/mod.ts";

/** A robot that moves less than this, in metres or radians, for `CAUGHT_S` is caught on something. */
const LEAST_MOTION = 0.03;
const CAUGHT_S = 1.5;
/** Under latency a robot that is free may stand for a few commands. */
const CAUGHT_PERIODS = 4;
const BACK_UP_S = 1;
const BACK_UP_M = 0.2;

/** Backs a robot away from what it has caught on, as Nav2's `BackUp` does. If it cannot go back, it next tries ahead. */
export class Recovery {
  #moved: { readonly pose: Pose; readonly timeS: number } | undefined;
  #escape: { readonly from: Pose; readonly forwardMps: number; readonly untilS: number } | undefined;

  /** The command that frees the robot; undefined while it is not caught. Each command runs for `periodS`. */
  drive(pose: Pose, timeS: number, periodS: number): Drive | undefined {
    if (!this.#moved || hasMoved(this.#moved.pose, pose)) this.#moved = { pose, timeS };
    if (timeS - this.#moved.timeS >= Math.max(CAUGHT_S, CAUGHT_PERIODS * periodS)) {
      const last = this.#escape;
      const forwardMps = last && !hasMoved(last.from, pose)
        ? -last.forwardMps
        : -BACK_UP_M / Math.max(BACK_UP_S, periodS);
      this.#escape = { from: pose, forwardMps, untilS: timeS + BACK_UP_S };
      this.#moved = { pose, timeS };
    }
    const escape = this.#escape;
    return escape && timeS < escape.untilS ? { ...standStill(), forwardMps: escape.forwardMps } : undefined;
  }
}

function hasMoved(from: Pose, to: Pose): boolean {
  return distanceM([from.x, from.y], [to.x, to.y]) + Math.abs(wrapRad(to.yawRad - from.yawRad)) > LEAST_MOTION;
}
