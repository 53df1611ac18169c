import { norm, type Pose, toBody, toWorld, type Velocity, wrapRad } from "../../geometry/mod.ts";
import { normal, type Random } from "../../random/mod.ts";
import type { Noise } from "../../scene/mod.ts";

/** The slip of a noisy robot's wheels, and the pose that it believes in. */
export class Odometry {
  pose: Pose;
  readonly #noise: Noise;
  readonly #random: Random;
  readonly #scale: number;
  readonly #biasRadPerM: number;
  #grip = 1;

  constructor(noise: Noise, start: Pose, random: Random) {
    this.pose = start;
    this.#noise = noise;
    this.#random = random;
    this.#scale = 1 + noise.driftShare * normal(random);
    this.#biasRadPerM = noise.driftRadPerM * normal(random);
  }

  /** What is left of the wheels' velocity over the ground, in the coming step. */
  slip({ forwardMps, leftMps, turnRadps }: Velocity): Velocity {
    const grip = Math.max(0.1, 1 - Math.abs(this.#noise.slipShare * normal(this.#random)));
    this.#grip = grip;
    return { forwardMps: forwardMps * grip, leftMps: leftMps * grip, turnRadps };
  }

  /** Counts the step that the robot really made. */
  update(from: Pose, to: Pose): void {
    const [aheadM, leftM] = toBody(from, [to.x, to.y]).map((lengthM) => lengthM * this.#scale / this.#grip);
    const turnRad = wrapRad(to.yawRad - from.yawRad);
    const [x, y] = toWorld(this.pose, [aheadM, leftM]);
    this.pose = {
      x,
      y,
      yawRad: wrapRad(this.pose.yawRad + turnRad + this.#biasRadPerM * (norm(aheadM, leftM) + Math.abs(turnRad))),
    };
  }
}
