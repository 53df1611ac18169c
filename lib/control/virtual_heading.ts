import type { Drive } from "../agent/mod.ts";
import { norm, type Pose, rollOut, type Velocity, wrapRad } from "../geometry/mod.ts";
import { canTurn, type Robot } from "../scene/mod.ts";
import { strafe } from "./steering.ts";

/**
 * Lets an agent that commands turns drive a robot that cannot turn, such as ir-sim's `omni`. The agent turns a virtual
 * heading, and the robot strafes to where that would take it.
 */
export class VirtualHeading {
  readonly #robot: Robot;
  readonly #stepS: number;
  #offsetRad = 0;

  constructor(robot: Robot, stepS: number) {
    this.#robot = robot;
    this.#stepS = stepS;
  }

  /** The pose with the virtual heading in place of the real one. */
  toVirtualFrame(pose: Pose): Pose {
    return this.#offsetRad === 0 ? pose : { ...pose, yawRad: wrapRad(pose.yawRad + this.#offsetRad) };
  }

  /** Where a velocity leads, step by step, in the virtual frame. A robot that cannot turn cuts across the arc. */
  rollOut(velocity: Velocity, holdS: number): Pose[] {
    const arc = rollOut({ x: 0, y: 0, yawRad: 0 }, velocity, holdS, this.#stepS);
    const { x, y } = arc.at(-1)!;
    if (canTurn(this.#robot)) return arc;
    return arc.map(({ yawRad }, i) => ({ x: x * (i + 1) / arc.length, y: y * (i + 1) / arc.length, yawRad }));
  }

  /**
   * The action for a velocity in the virtual frame. This updates the heading, so call it only for commands that run.
   */
  drive(velocity: Velocity, holdS: number): Drive {
    if (canTurn(this.#robot)) return { kind: "drive", ...velocity, holdS };
    const poses = rollOut({ x: 0, y: 0, yawRad: this.#offsetRad }, velocity, holdS, this.#stepS);
    const end = poses.at(-1)!;
    this.#offsetRad = end.yawRad;
    return strafe(this.#robot, Math.atan2(end.y, end.x), norm(end.x, end.y) / (poses.length * this.#stepS), holdS);
  }
}
