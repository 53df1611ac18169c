import { clamp, norm, type Pose, toBody, toWorld, type Velocity, wrapRad } from "../../geometry/mod.ts";
import { normal, type Random } from "../../random/mod.ts";
import type { Noise } from "../../scene/mod.ts";

/** A localizer forgets an error over about this much travel. */
const CORRECTION_M = 1;
/** Its heading errs as much as its position does at this distance. */
const LEVER_M = 2;

/**
 * The slip of a noisy robot's wheels, and the pose that it believes in. With `localizedM`, its position is never more
 * than that far off, nor its heading more than `localizedM` / {@link LEVER_M} m, in radians. The error has a standard
 * deviation of about a third of its bound, and changes over about {@link CORRECTION_M} m of travel. No localizer is
 * run, so the robot never gets lost.
 *
 * @reference Simulator
 */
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
    const { localizedM } = this.#noise;
    if (localizedM !== undefined) this.#localize(to, norm(aheadM, leftM) + Math.abs(turnRad), localizedM);
  }

  /** Trades some of the error for a localizer's own, whose bound is three deviations. Like AMCL, it needs motion. */
  #localize(truth: Pose, movedM: number, boundM: number): void {
    const kept = Math.exp(-movedM / CORRECTION_M);
    const nextError = (errorM: number): number =>
      kept * errorM + Math.sqrt(1 - kept ** 2) * normal(this.#random) * boundM / 3;
    const dx = nextError(this.pose.x - truth.x);
    const dy = nextError(this.pose.y - truth.y);
    const turnM = nextError(wrapRad(this.pose.yawRad - truth.yawRad) * LEVER_M);
    const share = norm(dx, dy) > boundM ? boundM / norm(dx, dy) : 1;
    this.pose = {
      x: truth.x + dx * share,
      y: truth.y + dy * share,
      yawRad: wrapRad(truth.yawRad + clamp(turnM, -boundM, boundM) / LEVER_M),
    };
  }
}
