import {
  advance,
  AT_REST,
  between,
  CLEARANCE_M,
  type Disc,
  type Footprint,
  footprintOf,
  norm,
  pinchOn,
  type Point,
  type Pose,
  sweepAgainstDisc,
  toPose,
  type Velocity,
} from "../../geometry/mod.ts";
import { randomStream } from "../../random/mod.ts";
import { type Case, type Layout, layoutOf, marksOf, nextVelocity, outerRadiusM, type Scene } from "../../scene/mod.ts";
import type { World, WorldState } from "../world.ts";
import { SimulatedMover } from "./mover.ts";
import { Odometry } from "./odometry.ts";
import { slide, slideFootprint } from "./slide.ts";

/** The step that a mover would make, and how far into it it meets the robot: over 1 if it does not. */
interface MoverStep {
  readonly simulatedMover: SimulatedMover;
  readonly from: Disc;
  readonly to: Pose;
  readonly share: number;
}

function stopOf({ from, to, share }: MoverStep): Point {
  return share > 1 ? [to.x, to.y] : between([from.x, from.y], [to.x, to.y], share);
}

/** Where the robot ended a step, and the id of what it touched on the way. */
interface Move {
  readonly end: Pose;
  readonly contact?: string;
  /** The movers that stopped against it. */
  readonly met?: readonly MoverStep[];
}

/** A mover that rests against the robot overlaps it by rounding. */
const OVERLAP_M = 1e-7;

/**
 * A planar kinematic simulator with ir-sim's conventions. In each step it clamps the command to the speed and
 * acceleration limits, moves the robot along its old heading by forward Euler, and then turns it. Unlike ir-sim, it
 * treats circles exactly and sweeps every step for collisions.
 *
 * A mover stops against the robot, which counts as contact, and never pushes or overlaps it. A robot with a footprint
 * does not slide along a mover, but stands while it is in the way. Movers that fail to avoid each other pass through.
 *
 * @reference Simulator
 */
export class Simulator implements World {
  state: WorldState;
  readonly #scene: Scene;
  readonly #layout: Layout;
  readonly #stopsAtTouch: boolean;
  readonly #simulatedMovers: SimulatedMover[] = [];
  readonly #odometry: Odometry | undefined;
  #steps = 0;
  /** How far the robot can surely go before it comes near an obstacle. */
  #roomM = 0;
  /** In the world frame, as the movers that avoid the robot see it. */
  #robotMps: Point = [0, 0];

  constructor(scene: Scene, testCase: Case, seed: number) {
    const pose = toPose(testCase.start);
    const placed: Disc[] = [{ ...pose, radiusM: outerRadiusM(scene.robot) }];
    this.#scene = scene;
    this.#layout = layoutOf(scene);
    this.#stopsAtTouch = testCase.contact === "end";
    for (const mover of scene.movers) {
      const simulatedMover = new SimulatedMover(
        mover,
        this.#layout.solids,
        placed,
        randomStream(seed, scene.id, testCase.id, `mover ${mover.id}`),
      );
      this.#simulatedMovers.push(simulatedMover);
      placed.push(simulatedMover.disc);
    }
    const { noise } = scene.robot;
    this.#odometry = noise && new Odometry(noise, pose, randomStream(seed, scene.id, testCase.id, "odometry"));
    this.state = {
      timeS: 0,
      pose,
      sensedPose: this.#odometry?.pose,
      velocity: AT_REST,
      movers: this.#simulatedMovers.map(({ disc }) => disc),
    };
  }

  step(command: Velocity): void {
    const { robot, stepS } = this.#scene;
    const { pose } = this.state;
    const velocity = nextVelocity(robot, this.state.velocity, command, stepS);
    const free = advance(pose, this.#odometry?.slip(velocity) ?? velocity, stepS);
    const move = robot.footprint
      ? this.#moveFootprint(footprintOf(robot.footprint), pose, free)
      : this.#moveDisc(pose, free);
    const { end, contact } = this.#keepMoversOut(pose, free, this.#stopAtPinch(pose, move));
    this.#odometry?.update(pose, end);
    this.#robotMps = [(end.x - pose.x) / stepS, (end.y - pose.y) / stepS];
    this.#steps++;
    this.state = {
      // Counted, not summed, so that 0.1 s steps reach 0.3 s and not 0.30000000000000004 s.
      timeS: Math.round(this.#steps * stepS * 1e9) / 1e9,
      pose: end,
      sensedPose: this.#odometry?.pose,
      velocity,
      contact,
      movers: this.#simulatedMovers.map(({ disc }) => disc),
    };
  }

  /** A gap that the shortest path takes to be shut is shut here too, though rounding might let the robot through. */
  #stopAtPinch(from: Pose, move: Move): Move {
    const { end } = move;
    const travelM = norm(end.x - from.x, end.y - from.y);
    this.#roomM -= travelM;
    if (this.#roomM >= 0 || travelM === 0) return move;
    const { solids, blocking } = this.#layout;
    const { radiusM } = this.#scene.robot;
    const nearM = radiusM + 2 * CLEARANCE_M;
    this.#roomM = solids.outlineDistanceM(end.x, end.y) - nearM;
    const isNear = this.#roomM < travelM && (this.#roomM <= 0 || !solids.isClear(end.x, end.y, from.x, from.y, nearM));
    const owner = isNear ? pinchOn(solids, [from.x, from.y], [end.x, end.y], radiusM) : undefined;
    if (owner === undefined) return move;
    this.#roomM = 0;
    const held = this.#scene.robot.footprint ? from : { ...from, yawRad: end.yawRad };
    return { ...move, end: held, contact: blocking[owner].id };
  }

  /** Movers were swept against the move that a disc set out on. Once it is held or turned aside, some may be inside it. */
  #keepMoversOut(from: Pose, free: Pose, move: Move): Move {
    const { footprint, radiusM } = this.#scene.robot;
    if (move.contact === undefined || footprint || marksOf(this.#scene.robot).isBefore04) return move;
    const { end } = move;
    const isInside = ({ pose, mover }: SimulatedMover): boolean =>
      norm(pose.x - end.x, pose.y - end.y) < radiusM + mover.radiusM - OVERLAP_M;
    this.#stopMoversAgainst(end, move, isInside);
    if (!this.#simulatedMovers.some(isInside)) return move;

    // It was the robot that slid into a mover. The movers keep out of where it stood, and it moves among them again.
    this.#stopMoversAgainst(from, move, () => true);
    const discs = this.#simulatedMovers.map(({ disc }) => disc);
    const wanted: Point = [free.x - from.x, free.y - from.y];
    const [x, y] = slide(this.#layout.solids, discs, { ...from, radiusM }, wanted, this.#stopsAtTouch).end;
    this.#roomM = 0;
    return this.#stopAtPinch(from, { ...move, end: { x, y, yawRad: end.yawRad } });
  }

  /** Cuts short the steps that some movers have just made, where they meet a robot that stands at `pose`. */
  #stopMoversAgainst(pose: Pose, { met = [] }: Move, isChosen: (mover: SimulatedMover) => boolean): void {
    for (const [index, simulatedMover] of this.#simulatedMovers.entries()) {
      if (!isChosen(simulatedMover)) continue;
      const from = this.state.movers[index];
      const to = simulatedMover.pose;
      const reachM = this.#scene.robot.radiusM + from.radiusM;
      const share = sweepAgainstDisc(from.x - pose.x, from.y - pose.y, to.x - from.x, to.y - from.y, reachM);
      if (share > 1) continue;
      simulatedMover.stopShort(from, share);
      if (!met.some((step) => step.simulatedMover === simulatedMover)) simulatedMover.onBlocked();
    }
  }

  #moveDisc(pose: Pose, free: Pose): Move {
    const { solids, blocking } = this.#layout;
    const body = { x: pose.x, y: pose.y, radiusM: this.#scene.robot.radiusM };
    const move: Point = [free.x - pose.x, free.y - pose.y];
    const { end, touch } = slide(solids, [], body, move, this.#stopsAtTouch);
    const shareUntilRobot = (from: Disc, to: Pose): number =>
      sweepAgainstDisc(
        body.x - from.x,
        body.y - from.y,
        end[0] - body.x - (to.x - from.x),
        end[1] - body.y - (to.y - from.y),
        body.radiusM + from.radiusM,
      );
    const met = this.#moveMovers((index) => this.#proposeMoverStep(index, shareUntilRobot));
    if (met.length === 0) {
      return { end: { x: end[0], y: end[1], yawRad: free.yawRad }, contact: touch && blocking[touch.owner].id };
    }
    const [x, y] = this.#stopsAtTouch
      ? between([pose.x, pose.y], end, met[0].share)
      : slide(solids, met.map(({ simulatedMover }) => simulatedMover.disc), body, move, false).end;
    return { end: { x, y, yawRad: free.yawRad }, contact: met[0].simulatedMover.mover.id, met };
  }

  /** A footprint does not slide along a mover: if one is in its way, it stays where it was for that step. */
  #moveFootprint(footprint: Footprint, pose: Pose, free: Pose): Move {
    const { solids, blocking } = this.#layout;
    const { isLegacy } = marksOf(this.#scene.robot);
    const { end, owner } = slideFootprint(solids, footprint, pose, free, this.#stopsAtTouch);
    const shareUntilRobot = (from: Disc, to: Pose): number => footprint.sweepAgainstDisc(pose, end, from, [to.x, to.y]);
    const steps = this.#simulatedMovers.map((_, index) => this.#proposeMoverStep(index, shareUntilRobot));
    const isInWay = (step: MoverStep): boolean => {
      const [x, y] = stopOf(step);
      return footprint.sweepAgainstDisc(pose, end, { ...step.from, x, y }, [x, y]) <= 1;
    };
    const isHeld = steps.some((step) => step.share <= 1 && (isLegacy || this.#stopsAtTouch || isInWay(step)));
    // A mover must not walk into the room that the robot would have left.
    const againstHeld = (step: MoverStep): MoverStep => ({
      ...step,
      share: Math.min(step.share, footprint.sweepAgainstDisc(pose, pose, step.from, [step.to.x, step.to.y])),
    });
    const [met] = this.#moveMovers((index) => isHeld && !isLegacy ? againstHeld(steps[index]) : steps[index]);
    const obstacle = owner === undefined ? undefined : blocking[owner].id;
    return { end: isHeld ? pose : end, contact: met?.simulatedMover.mover.id ?? obstacle };
  }

  #proposeMoverStep(index: number, shareUntilRobot: (from: Disc, to: Pose) => number): MoverStep {
    const { robot, stepS } = this.#scene;
    const { pose, movers } = this.state;
    const simulatedMover = this.#simulatedMovers[index];
    const { avoidance, seesRobot } = simulatedMover.mover;
    const from = movers[index];
    const seen = avoidance &&
      [
        ...movers.toSpliced(index, 1),
        ...seesRobot ? [{ ...pose, radiusM: outerRadiusM(robot), velocityMps: this.#robotMps }] : [],
      ];
    const to = simulatedMover.proposePose(stepS, seen);
    return { simulatedMover, from, to, share: shareUntilRobot(from, to) };
  }

  /**
   * Moves every mover. One that meets the robot on the way stops there, and is listed, the earliest first. Steps are
   * asked for one at a time, since holding those of a crowd keeps the garbage collector busy.
   */
  #moveMovers(stepOf: (index: number) => MoverStep): MoverStep[] {
    const met: MoverStep[] = [];
    for (let index = 0; index < this.#simulatedMovers.length; index++) {
      const step = stepOf(index);
      const [x, y] = stopOf(step);
      step.simulatedMover.moveTo({ x, y, yawRad: step.to.yawRad }, this.#scene.stepS);
      if (step.share > 1) continue;
      step.simulatedMover.onBlocked();
      met.push(step);
    }
    return met.sort((a, b) => a.share - b.share);
  }
}
