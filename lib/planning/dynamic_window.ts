import {
  advance,
  AT_REST,
  bearingRad,
  distanceM,
  type Footprint,
  footprintOf,
  type MovingDisc,
  norm,
  packPoints,
  type Path,
  type Point,
  type Pose,
  poseBetween,
  stepsIn,
  type Velocity,
} from "../geometry/mod.ts";
import { canStrafe, canTurn, limitSpeed, nextVelocity, outerRadiusM, type Robot } from "../scene/mod.ts";

/** What a command is chosen from. */
export interface WindowInput {
  readonly pose: Pose;
  readonly velocity: Velocity;
  /** How long the command will run. */
  readonly periodS: number;
  /** The path to follow, and the length of it that is behind the robot. */
  readonly path: Path;
  readonly alongM: number;
  /** Points on the static obstacles nearby, in the world frame. */
  readonly obstacles: readonly Point[];
  readonly movers?: readonly MovingDisc[];
}

const MAX_CRUISE_MPS = 1;
/** A longer rollout sees obstacles sooner, but takes longer and rules out more commands in tight places. */
const HORIZON_S = 0.8;
const MOVER_HORIZON_S = 3;
const SAMPLE_S = 0.1;
/** Poses further apart than this could step over a thin obstacle. */
const MAX_SAMPLE_M = 0.12;
/** No command may come this near to an obstacle, unless it leads away from it. */
const LEAST_GAP_M = 0.025;
/** Gaps narrower than these cost extra. Wider ones are safer, but make the robot shy of narrow ways. */
const ROOMY_GAP_M = 0.15;
const ROOMY_MOVER_GAP_M = 0.45;
/** A rollout should end facing the point this far on along the path. */
const LOOK_AHEAD_M = 0.45;
const COSTS = {
  offsetPerM: 0.8,
  offsetAmongMoversPerM: 0.25,
  headingPerRad: 0.22,
  tightness: 0.3,
  moverNearness: 2.5,
  moverTouch: 12,
};

/**
 * A dynamic window (Fox et al., 1997): each candidate command is simulated under the robot's acceleration limits, with
 * its real footprint, and the one that gets furthest along a path without touching anything is taken.
 */
export class DynamicWindow {
  /** How far from the robot an obstacle can matter. */
  readonly reachM: number;
  readonly #robot: Robot;
  readonly #sampleS: number;
  readonly #outerRadiusM: number;
  readonly #footprint: Footprint | undefined;
  readonly #cruiseMps: number;
  readonly #commands: Velocity[] = [];
  /** A lidar may not see behind, so these are only for getting out of a mover's way. */
  readonly #retreats: Velocity[];

  constructor(robot: Robot, stepS: number) {
    const brakingMps2 = robot.maxAccelMps2 ?? Infinity;
    // A case's time limit assumes a third of the top speed.
    const cruiseMps = Math.max(
      Math.min(robot.maxSpeedMps, MAX_CRUISE_MPS, Math.sqrt(brakingMps2)),
      robot.maxSpeedMps / 2.5,
    );
    this.#cruiseMps = cruiseMps;
    this.#robot = robot;
    this.#sampleS = Math.max(stepS, SAMPLE_S);
    this.#outerRadiusM = outerRadiusM(robot);
    this.#footprint = robot.footprint && footprintOf(robot.footprint);
    this.reachM = this.#outerRadiusM + ROOMY_GAP_M + cruiseMps * Math.max(HORIZON_S, 2 * this.#sampleS) +
      cruiseMps ** 2 / brakingMps2;
    const add = (forwardMps: number, leftMps: number, turnRadps: number): void => {
      this.#commands.push(limitSpeed(robot, { forwardMps, leftMps, turnRadps }));
    };
    const turnShares = canTurn(robot) ? [0, 0.12, -0.12, 0.3, -0.3, 0.6, -0.6, 1, -1] : [0];
    for (const turn of turnShares) {
      const speedShares = Math.abs(turn) === 0.12 || Math.abs(turn) === 0.6 ? [1, 0.4] : [1, 0.55, 0.2, 0, -0.25];
      for (const speed of speedShares) {
        add(speed * cruiseMps, 0, turn * Math.min(robot.maxTurnRadps, 2));
      }
    }
    this.#retreats = this.#commands.filter(({ forwardMps }) => forwardMps < 0).map((slow) =>
      limitSpeed(robot, { ...slow, forwardMps: -cruiseMps })
    );
    for (let direction = 1; direction < 16 && canStrafe(robot); direction++) {
      for (const speed of [1, 0.35]) {
        add(
          speed * cruiseMps * Math.cos(direction * Math.PI / 8),
          speed * cruiseMps * Math.sin(direction * Math.PI / 8),
          0,
        );
      }
    }
  }

  choose(situation: WindowInput): Velocity {
    const { pose, periodS, movers = [] } = situation;
    const reachM = this.reachM + this.#cruiseMps * Math.max(0, periodS - HORIZON_S);
    const points = packPoints(
      situation.obstacles.filter((point) => norm(point[0] - pose.x, point[1] - pose.y) < reachM),
    );
    const leastGapM = Math.min(LEAST_GAP_M, this.#gapM(points, pose) - 1e-9);
    const offered = movers.length > 0 ? [...this.#commands, ...this.#retreats] : this.#commands;
    const candidates = offered.map((command) => {
      const poses = this.#rollOut(situation, command);
      return {
        command,
        poses,
        cost: this.#pathCost(situation, poses.at(-1)!) + (movers.length > 0 ? this.#moverCost(situation, command) : 0),
      };
    }).sort((a, b) => a.cost - b.cost);
    let best = { command: AT_REST, cost: Infinity };
    // Obstacles cost the most to check and can only add to a cost, so most candidates are never checked.
    for (const { command, poses, cost } of candidates) {
      if (cost >= best.cost) break;
      let gapM = ROOMY_GAP_M;
      for (let i = poses.length - 1; i >= 0 && gapM >= leastGapM; i--) {
        gapM = Math.min(gapM, this.#gapM(points, poses[i]));
      }
      const total = cost + COSTS.tightness * (1 - this.#gapM(points, poses.at(-1)!) / ROOMY_GAP_M) ** 2;
      if (gapM >= leastGapM && total < best.cost) best = { command, cost: total };
    }
    return best.command;
  }

  /** The command is held for its horizon, and then the robot brakes, so whatever is chosen can still be stopped. */
  #rollOut({ pose, velocity, periodS }: WindowInput, command: Velocity): Pose[] {
    const sampleS = this.#sampleS;
    const poses: Pose[] = [];
    const isMoving = (): boolean =>
      Math.abs(velocity.forwardMps) + Math.abs(velocity.leftMps) + Math.abs(velocity.turnRadps) > 1e-6;
    for (let left = stepsIn(Math.max(HORIZON_S, periodS, 2 * sampleS), sampleS); left > 0 || isMoving(); left--) {
      const wanted = left > 0 ? command : AT_REST;
      const isSteady = velocity.forwardMps === wanted.forwardMps && velocity.leftMps === wanted.leftMps &&
        velocity.turnRadps === wanted.turnRadps;
      if (!isSteady) velocity = nextVelocity(this.#robot, velocity, wanted, sampleS);
      const next = advance(pose, velocity, sampleS);
      const pieces = Math.ceil(norm(next.x - pose.x, next.y - pose.y) / MAX_SAMPLE_M);
      for (let piece = 1; piece < pieces; piece++) {
        poses.push(poseBetween(pose, { ...next, yawRad: pose.yawRad }, piece / pieces));
      }
      poses.push(next);
      pose = next;
    }
    return poses;
  }

  #pathCost({ path, alongM, movers = [] }: WindowInput, end: Pose): number {
    const reached = path.project(end.x, end.y, alongM - 0.5, alongM + this.reachM);
    const lookAhead = path.at(reached.alongM + LOOK_AHEAD_M);
    const facesWay = !canStrafe(this.#robot) || (canTurn(this.#robot) && movers.length === 0) || this.#footprint;
    const offRad = facesWay && distanceM([end.x, end.y], lookAhead) > 0.1 ? Math.abs(bearingRad(end, lookAhead)) : 0;
    const offsetPerM = movers.length > 0 ? COSTS.offsetAmongMoversPerM : COSTS.offsetPerM;
    return offsetPerM * reached.offsetM - reached.alongM +
      COSTS.headingPerRad * offRad * Math.min(1, 2 * this.#cruiseMps);
  }

  /** Movers are taken to keep their velocity. The robot may stop turning after its horizon, and what is sooner counts more. */
  #moverCost({ pose, velocity, movers = [] }: WindowInput, command: Velocity): number {
    const sampleS = Math.max(this.#sampleS, 0.2);
    const horizonS = MOVER_HORIZON_S / Math.min(1, 2 * this.#cruiseMps);
    let cost = 0;
    for (let timeS = sampleS; timeS <= horizonS; timeS += sampleS) {
      velocity = nextVelocity(
        this.#robot,
        velocity,
        timeS > 2 * HORIZON_S ? { ...command, turnRadps: 0 } : command,
        sampleS,
      );
      pose = advance(pose, velocity, sampleS);
      let gapM = Infinity;
      for (const { x, y, radiusM, velocityMps } of movers) {
        gapM = Math.min(
          gapM,
          norm(x + velocityMps[0] * timeS - pose.x, y + velocityMps[1] * timeS - pose.y) - radiusM - this.#outerRadiusM,
        );
      }
      const weight = (1 - timeS / (horizonS + sampleS)) ** 2 * sampleS;
      cost += weight *
        (COSTS.moverNearness * Math.max(0, 1 - gapM / ROOMY_MOVER_GAP_M) ** 2 +
          (gapM < LEAST_GAP_M ? COSTS.moverTouch : 0));
    }
    return cost;
  }

  /** The gap to the nearest point, up to the one that counts as roomy. */
  #gapM(points: Float64Array, { x, y, yawRad }: Pose): number {
    const cos = Math.cos(yawRad);
    const sin = Math.sin(yawRad);
    let gapM = ROOMY_GAP_M;
    for (let at = 0; at < points.length; at += 2) {
      const dx = points[at] - x;
      const dy = points[at + 1] - y;
      const outerM = this.#outerRadiusM + gapM;
      if (dx * dx + dy * dy >= outerM * outerM) continue;
      gapM = Math.min(
        gapM,
        this.#footprint?.distanceM(dx * cos + dy * sin, dy * cos - dx * sin) ?? norm(dx, dy) - this.#outerRadiusM,
      );
    }
    return gapM;
  }
}
