import {
  advance,
  AT_REST,
  bearingRad,
  between,
  type Bounds,
  type CollisionGeometry,
  type Disc,
  distanceM,
  type MovingDisc,
  norm,
  orcaVelocity,
  type Point,
  type Pose,
  toBody,
  toPose,
  type Velocity,
} from "../../geometry/mod.ts";
import { type Random, uniform } from "../../random/mod.ts";
import {
  forwardRangeMps,
  leftRangeMps,
  type Mover,
  nextVelocity,
  stoppableRate,
  turnRangeRadps,
} from "../../scene/mod.ts";
import { slide } from "./slide.ts";

const MAX_PLACEMENT_DRAWS = 100;

function pointWithin(random: Random, [minX, minY, maxX, maxY]: Bounds): Point {
  return [uniform(random, minX, maxX), uniform(random, minY, maxY)];
}

/** The simulation of one moving obstacle, driven by ir-sim's `dash` rule or by ORCA. */
export class SimulatedMover {
  readonly mover: Mover;
  pose: Pose;
  readonly #solids: CollisionGeometry;
  readonly #random: Random;
  readonly #goals: readonly Point[];
  #goal: Point | undefined;
  #goalsTaken = 0;
  #velocity = AT_REST;
  #worldMps: Point = [0, 0];
  #isFrozen = false;

  /** A mover that the seed places keeps off the solids and the discs already `placed`, where there is room. */
  constructor(mover: Mover, solids: CollisionGeometry, placed: readonly Disc[], random: Random) {
    this.mover = mover;
    this.#solids = solids;
    this.#random = random;
    this.pose = mover.start ? toPose(mover.start) : this.#drawStart(placed);
    const shuttles = mover.loop && mover.goals.length === 1;
    this.#goals = shuttles ? [mover.goals[0], [this.pose.x, this.pose.y]] : mover.goals;
    this.#takeNextGoal();
  }

  get disc(): MovingDisc {
    return { x: this.pose.x, y: this.pose.y, radiusM: this.mover.radiusM, velocityMps: this.#worldMps };
  }

  moveTo(pose: Pose, stepS: number): void {
    this.#worldMps = [(pose.x - this.pose.x) / stepS, (pose.y - this.pose.y) / stepS];
    this.pose = pose;
  }

  /** Takes back the step that it has just made from `from`, except for the first `share` of it. */
  stopShort(from: Disc, share: number): void {
    const [x, y] = between([from.x, from.y], [this.pose.x, this.pose.y], share);
    this.#worldMps = [this.#worldMps[0] * share, this.#worldMps[1] * share];
    this.pose = { x, y, yawRad: this.pose.yawRad };
  }

  /** The pose that one step would bring if it met nothing on the way. `avoided` are the discs that it steers round. */
  proposePose(stepS: number, avoided?: readonly MovingDisc[]): Pose {
    const { mover, pose } = this;
    if (this.#isFrozen) return pose;
    if (this.#hasArrived()) this.#takeNextGoal();
    this.#velocity = nextVelocity(
      mover,
      this.#velocity,
      avoided ? this.#commandRound(avoided, stepS) : this.#commandToGoal(stepS),
      stepS,
    );
    const free = advance(pose, this.#velocity, stepS);
    if (mover.contact === "pass") return free;
    const { end, touch } = slide(
      this.#solids,
      [],
      this.disc,
      [free.x - pose.x, free.y - pose.y],
      mover.contact === "stop",
    );
    if (touch && mover.contact === "stop") this.#isFrozen = true;
    else if (touch) this.onBlocked();
    return touch ? { x: end[0], y: end[1], yawRad: free.yawRad } : free;
  }

  /** A wandering mover picks a new goal when it is blocked. */
  onBlocked(): void {
    if (this.mover.wanderWithin) this.#takeNextGoal();
  }

  #drawStart(placed: readonly Disc[]): Pose {
    const { radiusM, startWithin } = this.mover;
    for (let draw = 1;; draw++) {
      const [x, y] = pointWithin(this.#random, startWithin!);
      const yawRad = uniform(this.#random, -Math.PI, Math.PI);
      const isFree = this.#solids.fits(x, y, radiusM) &&
        placed.every((other) => norm(other.x - x, other.y - y) > other.radiusM + radiusM);
      if (isFree || draw === MAX_PLACEMENT_DRAWS) return { x, y, yawRad };
    }
  }

  #hasArrived(): boolean {
    return this.#goal !== undefined && distanceM([this.pose.x, this.pose.y], this.#goal) < this.mover.arrivalM;
  }

  #takeNextGoal(): void {
    const { loop, wanderWithin } = this.mover;
    const taken = this.#goalsTaken++;
    const listed = this.#goals[loop ? taken % this.#goals.length : taken];
    this.#goal = listed ?? (wanderWithin ? pointWithin(this.#random, wanderWithin) : this.#goal);
  }

  /** It makes way for others even after it has arrived. A differential mover turns toward the safe velocity. */
  #commandRound(avoided: readonly MovingDisc[], stepS: number): Velocity {
    const { mover, pose } = this;
    const safeMps = orcaVelocity(this.disc, avoided, this.#goal ?? [pose.x, pose.y], mover.maxSpeedMps, stepS);
    const [forwardMps, leftMps] = toBody({ ...pose, x: 0, y: 0 }, safeMps);
    if (mover.drive === "holonomic") return { forwardMps, leftMps, turnRadps: 0 };
    return { forwardMps: Math.max(0, forwardMps), leftMps: 0, turnRadps: Math.atan2(leftMps, forwardMps) / stepS };
  }

  #commandToGoal(stepS: number): Velocity {
    const { mover } = this;
    if (!this.#goal || this.#hasArrived()) return AT_REST;
    const errorRad = bearingRad(this.pose, this.#goal);
    const forwardMps = forwardRangeMps(mover)[1] * Math.cos(errorRad);
    if (mover.drive === "holonomic") {
      return { forwardMps, leftMps: leftRangeMps(mover)[1] * Math.sin(errorRad), turnRadps: 0 };
    }
    const excessRad = Math.abs(errorRad) - mover.aimRad;
    const braking = mover.maxTurnAccelRadps2;
    if (excessRad < 0) return { forwardMps, leftMps: 0, turnRadps: 0 };
    const rateRadps = Math.min(turnRangeRadps(mover)[1], braking ? stoppableRate(excessRad, braking, stepS) : Infinity);
    return { forwardMps, leftMps: 0, turnRadps: Math.sign(errorRad) * rateRadps };
  }
}
