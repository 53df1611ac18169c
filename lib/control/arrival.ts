import { marksOf, type Robot } from "../scene/mod.ts";

/**
 * With any noise, the baselines, `orca` and `typesafe_costmap` finish this far inside the arrival band, since their
 * pose may be off. In a narrow band they go half way in, or as far as they can get. `planner` and the searchers also
 * keep further from obstacles, and back up when they are caught.
 *
 * @reference Simulator
 */
export const NOISY_DEPTH_M = 0.35;
/** It is as far in as it can get once it has gained less than `LEAST_GAIN_M` for this long. */
const PATIENCE_S = 4;
const LEAST_GAIN_M = 0.02;

/** Whether bundled agents allow for an error in this robot's pose. */
export function doubtsPose(robot: Robot): boolean {
  return robot.noise !== undefined && !marksOf(robot).isLegacy;
}

/** Says when a robot is far enough inside an arrival band to finish. With no noise, the band's edge will do. */
export class Arrival {
  /** The range from the target to aim for. */
  readonly aimM: number;
  #nearest = { rangeM: Infinity, timeS: 0 };

  constructor(robot: Robot, arrivalM: number) {
    this.aimM = doubtsPose(robot) ? arrivalM - Math.min(NOISY_DEPTH_M, arrivalM / 2) : arrivalM;
  }

  /** Call it at each decision that is made inside the band. */
  isDeepEnough(rangeM: number, timeS: number): boolean {
    if (rangeM < this.#nearest.rangeM - LEAST_GAIN_M) this.#nearest = { rangeM, timeS };
    return rangeM < this.aimM || timeS - this.#nearest.timeS >= PATIENCE_S;
  }
}
