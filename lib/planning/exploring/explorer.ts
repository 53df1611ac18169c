import type { Context, Drive, Observation } from "../../agent/mod.ts";
import { LatencyCompensator } from "../../control/latency_compensator.ts";
import { standStill, turnRateRadps } from "../../control/steering.ts";
import { bearingRad, distanceM, hitPoints, Path, type Point, type Pose, toWorld, wrapRad } from "../../geometry/mod.ts";
import { canTurn, outerRadiusM } from "../../scene/mod.ts";
import { DynamicWindow } from "../dynamic_window.ts";
import { LidarMap } from "../mapless/lidar_map.ts";
import { type PlanGoal, planThroughUnknown } from "../mapless/plan_through_unknown.ts";
import type { Proposal } from "./proposals.ts";
import { SIGHT_M, type Sighting } from "./sighting.ts";
import { ViewedFloor } from "./viewed_floor.ts";

type View = Observation<"pose" | "scan">;

const PERIOD_S = 0.3;
/** Each time that the robot goes round again, floor counts as viewed only from nearer, down to this. */
const LEAST_VIEW_M = 1;
/** The map's cells and the door frames that the camera sees would close a narrow door to the whole radius. */
const RADIUS_SHARE = 0.82;
/** The map reaches this far from the start, and the room for detours further. */
const COVERED_M = 10;
/** It drives to large stretches of unviewed floor first, as most small ones are corners. */
const FRONTIERS_M2 = [3, 0.5];
/** Less unviewed floor in one direction is not worth a turn. */
const GLANCE_M2 = 0.3;
/** It turns to look round only after it has come this far, or it would hardly get on. */
const GLANCE_EVERY_M = 0.3;
const SECTOR_RAD = Math.PI / 9;
const FACING_RAD = 0.15;
const ARC_RAD = 0.6;
/** Where what stands round a thing keeps the robot further off than this, the thing is out of reach. */
const FURTHEST_STOP_M = 1.7;
const REPLAN_EVERY_S = 3;
const STALL_S = 5;
const STALL_M = 0.15;
const STALL_COST = 12;
const MOST_STALLS = 3;

interface Plan {
  readonly path: Path;
  readonly timeS: number;
  /** What it leads to; undefined for a frontier. */
  readonly thing: Proposal | undefined;
  alongM: number;
}

/**
 * Explores by frontiers (Yamauchi, 1997): it drives to the nearest floor that the camera has not looked over. It trusts
 * its odometry, and its map reaches about 30 m from the start along each axis.
 *
 * @reference ObjectNav
 */
export class Explorer {
  readonly #context: Context<object>;
  readonly #compensator: LatencyCompensator;
  readonly #window: DynamicWindow;
  readonly #map: LidarMap;
  #viewed: ViewedFloor;
  #view!: View;
  /** Where the next command will start from. */
  #pose!: Pose;
  #hits: readonly Point[] = [];
  #plan: Plan | undefined;
  #stopM = 0;
  #glances: Point[] = [];
  #glancedFrom: Point = [Infinity, Infinity];
  #moved = { at: [Infinity, Infinity] as Point, timeS: 0, stalls: 0 };

  constructor(context: Context<object>, { x, y }: Pose) {
    this.#context = context;
    // The robot stands while a model answers, so no command is late.
    this.#compensator = new LatencyCompensator({ ...context, latencyS: 0 }, PERIOD_S);
    this.#window = new DynamicWindow(context.robot, context.stepS);
    const slimmer = { ...context.robot, radiusM: RADIUS_SHARE * context.robot.radiusM };
    this.#map = new LidarMap(slimmer, [[x - COVERED_M, y - COVERED_M], [x + COVERED_M, y + COVERED_M]]);
    this.#viewed = new ViewedFloor(this.#map, SIGHT_M);
  }

  /** Call it first in each decision. The camera adds the walls that low furniture hides from the lidar. */
  observe(view: View, sighting?: Sighting): void {
    this.#view = view;
    this.#pose = this.#compensator.predict(view.pose);
    this.#hits = hitPoints(view.scan, view.pose).filter((hit) => hit !== undefined);
    if (sighting) {
      this.#viewed.add(sighting);
      this.#map.update(view.scan, view.pose, sighting.obstacles);
    }
    this.#map.update(view.scan, view.pose, this.#hits);
    if (!this.isFacing(view.pose)) return;
    this.#glances = this.#glances.filter((glance) => Math.abs(bearingRad(view.pose, glance)) >= FACING_RAD);
    this.#glancedFrom = [Infinity, Infinity];
  }

  /** Has it face a point before it drives on. */
  turnTo(point: Point): void {
    if (canTurn(this.#context.robot)) this.#glances.push(point);
  }

  /** Whether it has just turned to look at something. */
  isFacing(pose: Pose): boolean {
    return this.#glances.some((glance) => Math.abs(bearingRad(pose, glance)) < FACING_RAD);
  }

  /** The next command while it has something to turn to. */
  turn(): Drive | undefined {
    const offRad = (point: Point): number => Math.abs(bearingRad(this.#pose, point));
    const [next] = this.#glances.sort((a, b) => offRad(a) - offRad(b));
    return next && this.#hasRoomToTurn ? this.#turnBy(bearingRad(this.#pose, next)) : undefined;
  }

  /** The next command until it faces a point, or cannot. */
  face(point: Point): Drive | undefined {
    const offRad = bearingRad(this.#pose, point);
    return Math.abs(offRad) > ARC_RAD / 2 && this.#hasRoomToTurn ? this.#turnBy(offRad) : undefined;
  }

  /** Forgets what it has viewed, to go round again more closely. */
  startOver(): void {
    this.#viewed = new ViewedFloor(this.#map, Math.max(LEAST_VIEW_M, this.#viewed.rangeM / 3));
    this.#glancedFrom = [Infinity, Infinity];
  }

  wait(): Drive {
    this.#moved.timeS = this.#view.timeS;
    return this.#compensator.issue(standStill());
  }

  /** The next command; undefined once no frontier is left. */
  explore(): Drive | undefined {
    const turn = this.#lookRound();
    if (turn) return turn;
    const viewed = this.#viewed;
    viewed.dismiss(this.#position, outerRadiusM(this.#context.robot) + 0.1);
    const end = this.#plan?.path.points.at(-1);
    if (end && this.#moved.stalls >= MOST_STALLS) {
      viewed.dismiss(end, 1);
      this.#moved.stalls = 0;
    }
    if (!this.#isPlanGood(undefined) || viewed.has(end!)) {
      for (const leastM2 of FRONTIERS_M2) {
        this.#replan(undefined, { leftM: () => 0, isReached: (point) => viewed.isFrontier(point, leastM2) });
        if (this.#plan) break;
      }
    }
    return this.#plan && this.#follow(this.#plan);
  }

  /** The next command on the way to within some distance of a thing, or as near to it as there is room. */
  approach(
    thing: Proposal,
    withinM: number,
  ): Drive | "arrived" | "unreachable" {
    if (this.#plan?.thing !== thing) this.#stopM = withinM;
    const isReached = (point: Point, marginM: number): boolean =>
      distanceM(point, thing.point) < this.#stopM - marginM &&
      !this.#viewed.hasWallBetween(point, thing.point);
    if (isReached([this.#view.pose.x, this.#view.pose.y], 0)) return "arrived";
    if (this.#moved.stalls >= MOST_STALLS) {
      this.#moved.stalls = 0;
      return distanceM(this.#position, thing.point) < FURTHEST_STOP_M ? "arrived" : "unreachable";
    }
    if (this.#isPlanGood(thing)) return this.#follow(this.#plan!);
    const leftM = (point: Point): number => distanceM(point, thing.point) - this.#stopM;
    for (this.#stopM = withinM; this.#stopM < FURTHEST_STOP_M; this.#stopM += this.#map.cellM) {
      if (!this.#hasRoomBy(thing, (point) => isReached(point, this.#map.cellM))) continue;
      this.#replan(thing, { leftM, isReached: (point) => isReached(point, this.#map.cellM) });
      if (this.#plan) return this.#follow(this.#plan);
      // A search that fails is slow.
      this.#stopM += 2 * this.#map.cellM;
    }
    return "unreachable";
  }

  get #position(): Point {
    return [this.#pose.x, this.#pose.y];
  }

  get #hasRoomToTurn(): boolean {
    const { robot } = this.#context;
    if (!robot.footprint) return canTurn(robot);
    const brakingM = this.#compensator.velocity.forwardMps ** 2 / (2 * (robot.maxAccelMps2 ?? Infinity));
    const sweptM = outerRadiusM(robot) + brakingM + this.#map.cellM / 2;
    const near = [...this.#hits, ...this.#map.returnsNear(this.#pose, sweptM)];
    return canTurn(robot) && near.every((hit) => distanceM(hit, this.#position) > sweptM);
  }

  /** A search for a place that does not exist would cover the whole map. */
  #hasRoomBy({ point: [x, y] }: Proposal, isReached: (point: Point) => boolean): boolean {
    const map = this.#map;
    for (let dy = -this.#stopM; dy <= this.#stopM; dy += map.cellM) {
      for (let dx = -this.#stopM; dx <= this.#stopM; dx += map.cellM) {
        const cell = map.cellAt([x + dx, y + dy]);
        if (cell >= 0 && map.costAt(cell) < Infinity && isReached(map.centerOf(cell))) return true;
      }
    }
    return false;
  }

  /** Turning adds nothing to the path, so it first looks at whatever the lidar finds open and the camera has not seen. */
  #lookRound(): Drive | undefined {
    if (this.#glances.length === 0 && distanceM(this.#position, this.#glancedFrom) > GLANCE_EVERY_M) {
      const glance = this.#nextGlance();
      if (glance) this.turnTo(glance);
      this.#glancedFrom = this.#position;
    }
    return this.turn();
  }

  #turnBy(angleRad: number): Drive {
    const turnRadps = turnRateRadps(this.#context.robot, angleRad, this.#compensator.periodS);
    this.#moved.timeS = this.#view.timeS;
    return this.#compensator.issue({ ...standStill(), turnRadps });
  }

  /** A point in the nearest direction that shows enough unviewed floor. */
  #nextGlance(): Point | undefined {
    const { pose, scan: { anglesRad, rangesM, mount } } = this.#view;
    const beamRad = Math.abs(anglesRad.at(-1)! - anglesRad[0]) / anglesRad.length;
    const sectors = new Map<number, number>();
    anglesRad.forEach((angleRad, beam) => {
      const turnRad = wrapRad(angleRad + mount[2]);
      const reachM = Math.min(rangesM[beam], this.#viewed.rangeM) - 2 * this.#map.cellM;
      const end = toWorld(pose, [reachM * Math.cos(turnRad), reachM * Math.sin(turnRad)]);
      const newM = Math.min(reachM, this.#viewed.unviewedM([pose.x, pose.y], end));
      // What is new mostly lies at the beam's far end.
      const areaM2 = beamRad * newM * (reachM - newM / 2);
      const sector = Math.round(turnRad / SECTOR_RAD);
      for (const near of [sector - 1, sector, sector + 1]) sectors.set(near, (sectors.get(near) ?? 0) + areaM2);
    });
    const worthy = [...sectors].filter(([sector, areaM2]) => Math.abs(sector) > 1 && areaM2 >= GLANCE_M2);
    if (worthy.length === 0) return undefined;
    const turnRad = SECTOR_RAD * worthy.map(([sector]) => sector).reduce((a, b) => Math.abs(b) < Math.abs(a) ? b : a);
    return toWorld(pose, [SIGHT_M * Math.cos(turnRad), SIGHT_M * Math.sin(turnRad)]);
  }

  #isPlanGood(thing: Proposal | undefined): boolean {
    const plan = this.#plan;
    if (!plan || plan.thing !== thing || this.#view.timeS - plan.timeS > REPLAN_EVERY_S) return false;
    const { path } = plan;
    const map = this.#map;
    const { alongM, offsetM } = path.project(
      ...this.#position,
      plan.alongM - 0.5,
      plan.alongM + this.#window.reachM + 1,
    );
    plan.alongM = alongM;
    const isBlocked = (point: Point, i: number): boolean =>
      path.marksM[i] > alongM + 0.4 && i < path.points.length - 1 && map.costAt(map.cellAt(point)) === Infinity;
    return offsetM < 0.4 && !path.points.some(isBlocked);
  }

  #replan(thing: Proposal | undefined, goal: PlanGoal): void {
    const found = planThroughUnknown(this.#map, this.#position, goal);
    const path = found && thing ? new Path([...found.points, thing.point]) : found;
    this.#plan = path && { path, timeS: this.#view.timeS, thing, alongM: 0 };
  }

  #follow({ path, alongM }: Plan): Drive {
    const pose = this.#pose;
    const { timeS } = this.#view;
    const { velocity, periodS } = this.#compensator;
    const outerM = outerRadiusM(this.#context.robot);
    if (distanceM(this.#position, this.#moved.at) > STALL_M) this.#moved = { at: this.#position, timeS, stalls: 0 };
    if (timeS - this.#moved.timeS > STALL_S + 2 * periodS) {
      this.#map.penalize(path.at(alongM + outerM), 0.2, STALL_COST);
      this.#moved = { ...this.#moved, timeS, stalls: this.#moved.stalls + 1 };
    }
    const offRad = bearingRad(pose, path.at(alongM + 0.5));
    // An arc would add to the path.
    if (Math.abs(offRad) > ARC_RAD && this.#hasRoomToTurn) return this.#turnBy(offRad);
    // The map stands in for what the lidar does not cover just now.
    const obstacles = [...this.#hits, ...this.#map.returnsNear(pose, outerM + 0.4)];
    const command = this.#window.choose({ pose, velocity, periodS, path, alongM, obstacles });
    return this.#compensator.issueNoting("no_better_move", { kind: "drive", ...command });
  }
}
