import { Arrival } from "../control/arrival.ts";
import type { GoalRegion, Pose } from "../geometry/mod.ts";
import { distanceField } from "../route/mod.ts";
import type { Layout, Robot } from "../scene/mod.ts";
import type { Goal } from "../task/mod.ts";

/** Getting deeper into a band is not worth a longer way than this. */
const MAX_DETOUR_M = 2;

/** A goal region on the full map, and the part of it that a robot heads for. */
export class Destination {
  readonly region: GoalRegion;
  /** A noisy robot's lies well inside the region, if it can get there. */
  readonly aim: GoalRegion;
  readonly #arrival: Arrival;

  constructor(robot: Robot, layout: Layout, { target, arrivalM }: Pick<Goal, "target" | "arrivalM">, { x, y }: Pose) {
    const walkM = (to: GoalRegion): number => distanceField(layout.solids, robot.radiusM, to).distanceM(x, y);
    this.#arrival = new Arrival(robot, arrivalM);
    const { aimM } = this.#arrival;
    this.region = layout.regionAround(target, arrivalM);
    const inner = aimM < arrivalM ? [aimM, (aimM + arrivalM) / 2] : [];
    this.aim = inner.map((bandM) => layout.regionAround(target, bandM))
      .find((one) => walkM(one) < walkM(this.region) + MAX_DETOUR_M) ?? this.region;
  }

  isReached({ x, y }: Pose, timeS: number): boolean {
    if (!this.region.contains(x, y)) return false;
    return this.aim.contains(x, y) || this.#arrival.isDeepEnough(this.region.rangeM(x, y), timeS);
  }
}
