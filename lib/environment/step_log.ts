import { isDeepStrictEqual } from "node:util";
import { packPoints, type Scan, toTuple } from "../geometry/mod.ts";
import type { Step } from "../recording/mod.ts";
import type { WorldState } from "../world/mod.ts";

function toStep({ timeS, pose, sensedPose, velocity, contact, movers }: WorldState): Step {
  const step: Step = {
    type: "step",
    timeS,
    pose: toTuple(pose),
    command: [velocity.forwardMps, velocity.leftMps, velocity.turnRadps],
  };
  if (sensedPose) step.sensedPose = toTuple(sensedPose);
  if (contact !== undefined) step.contact = contact;
  if (movers.length > 0) step.movers = packPoints(movers.map(({ x, y }) => [x, y]));
  return step;
}

/** The world's states, in the form that a recording keeps. */
export class StepLog {
  readonly steps: Step[] = [];
  #anglesRad: readonly number[] | undefined;

  /** A robot's own scan is kept too, as it cannot be worked out again from the scene. */
  add(state: WorldState, scan: Scan | undefined): Step {
    const step = toStep(state);
    if (scan) {
      const { rangesM, anglesRad, maxRangeM } = scan;
      const hasNewAngles = !isDeepStrictEqual(anglesRad, this.#anglesRad);
      this.#anglesRad = anglesRad;
      step.scan = { rangesM: [...rangesM], maxRangeM, anglesRad: hasNewAngles ? [...anglesRad] : undefined };
    }
    this.steps.push(step);
    return step;
  }
}
