import type { Context } from "../../agent/mod.ts";
import { standStill, turnRateRadps } from "../../control/mod.ts";
import { bearingRad, distanceM, type Point, type Pose, round, wrapRad } from "../../geometry/mod.ts";
import { Explorer, type Sighting, sightingOf, tripLimitS } from "../../planning/mod.ts";
import { canTurn } from "../../scene/mod.ts";
import { follow, positionOf } from "./driving.ts";
import { Pictures } from "./pictures.ts";
import { metres, pointText } from "./situation.ts";
import type { Activity, Report, View } from "./view.ts";

/** How near the robot comes to a point of the floor, and to one of anything that stands on it. */
const STOP_M = { floor: 0.25, thing: 0.7 };
const FLOOR_HEIGHT_M = 0.08;
/** A trip has the time for no longer a walk, so that one bad point cannot use up the episode. */
const LONGEST_WALK_M = 15;
/** On the way, depth is added to the map whenever the robot has come this far or turned this much. */
const SIGHT_EVERY = { lengthM: 0.6, angleRad: 0.5 };
const FACING_RAD = 0.02;
/** A turn that something blocks is given up after this many times as long as it should take, and some seconds. */
const TURN_LIMIT = { slowdown: 3, spareS: 3 };

/**
 * Without a map, `go_to` stops within {@link STOP_M.floor} m of a point of the floor, or as near as it can up to 1.7 m.
 * It stops about {@link STOP_M.thing} m from a thing in one of the last {@link MAX_PICTURES} pictures, and faces it. It
 * gives up after 20 s plus four times the straight way at top speed, counting at most {@link LONGEST_WALK_M} m. Its map
 * reaches about 30 m from the start along each axis. `look` also gives the first obstacle at five points across the
 * picture.
 *
 * @reference Bundled agents
 */
export class MaplessDriver {
  readonly pictures: Pictures = new Pictures();
  readonly #context: Context<object>;
  readonly #explorer: Explorer;
  #sightedFrom: Pose | undefined;

  constructor(context: Context<object>, start: Pose) {
    this.#context = context;
    // Code drives, so no command waits for an answer.
    this.#explorer = new Explorer({ ...context, latencyS: 0, options: { hold: "fixed" } }, start);
  }

  *look(start: View, turnRad: number): Activity<Report> {
    const yawRad = start.pose.yawRad + turnRad;
    const view = yield* this.#face(start, yawRad);
    const { text, picture } = this.pictures.take(view, this.#sight(view));
    const hasTurned = Math.abs(wrapRad(yawRad - view.pose.yawRad)) < 5 * FACING_RAD;
    return { text: hasTurned ? text : `The robot could not turn as asked.\n${text}`, view, picture };
  }

  goTo(start: View, point: Point): Activity<Report> {
    return this.#approach(start, point, STOP_M.floor);
  }

  /** Drives to what a picture shows at some shares of its width and height. */
  *goToSpot(start: View, picture: number, across: number, down: number): Activity<Report> {
    if (!this.pictures.has(picture)) {
      return { text: `The robot did not move: it has no picture ${picture}. Call look for a new one.`, view: start };
    }
    const spot = this.pictures.spotAt(picture, across, down);
    if (!spot) return { text: "The robot did not move: the picture shows only sky there.", view: start };
    const { point, heightM } = spot;
    const isFloor = heightM < FLOOR_HEIGHT_M;
    const trip = yield* this.#approach(start, point, isFloor ? STOP_M.floor : STOP_M.thing);
    const shown = isFloor ? "the floor" : `something ${metres(heightM)} above the floor`;
    const text = `Picture ${picture} shows ${shown} there, at ${pointText(point)}. ${trip.text}`;
    if (isFloor) return { ...trip, text };
    const { pose } = trip.view;
    return { text, view: yield* this.#face(trip.view, pose.yawRad + bearingRad(pose, point)) };
  }

  *#approach(start: View, point: Point, withinM: number): Activity<Report> {
    const { robot } = this.#context;
    const explorer = this.#explorer;
    const from = positionOf(start);
    const untilS = start.timeS + tripLimitS(robot, Math.min(distanceM(from, point), LONGEST_WALK_M));
    const target = { point, seenFrom: from, pixels: [] };
    let outcome: "arrived" | "unreachable" | undefined;
    const view = yield* follow(this.#context, start, (now) => {
      if (this.#isSightDue(now.pose)) this.#sight(now);
      else explorer.observe(now);
      // The time for which it has stood is no stall.
      if (now === start) explorer.wait();
      const step = explorer.approach(target, withinM);
      if (typeof step !== "string") return now.timeS < untilS ? step : undefined;
      outcome = step;
      return undefined;
    });
    explorer.wait();

    const gapM = distanceM(positionOf(view), point);
    const gap = `${metres(gapM)} from ${pointText(point)}`;
    if (outcome === "arrived") {
      const isThere = gapM < withinM + robot.radiusM;
      return { text: isThere ? `The robot arrived, ${gap}.` : `The robot got as near as it can: ${gap}.`, view };
    }
    if (!outcome) {
      const spentS = round(view.timeS - start.timeS, 0);
      return { text: `The robot had not got there after ${spentS} s, and stopped ${gap}. There may be no way.`, view };
    }
    if (view === start) return { text: `The robot did not move: it knows of no way to ${pointText(point)}.`, view };
    return { text: `The robot found the way blocked, and stopped ${gap}.`, view };
  }

  #face(start: View, yawRad: number): Activity<View> {
    const { robot, stepS } = this.#context;
    const leftRad = ({ pose }: View): number => wrapRad(yawRad - pose.yawRad);
    const limitS = TURN_LIMIT.spareS + TURN_LIMIT.slowdown * Math.abs(leftRad(start)) / robot.maxTurnRadps;
    return follow(this.#context, start, (now) => {
      if (!canTurn(robot) || Math.abs(leftRad(now)) < FACING_RAD || now.timeS > start.timeS + limitS) return undefined;
      return { ...standStill(), turnRadps: turnRateRadps(robot, leftRad(now), stepS) };
    });
  }

  #isSightDue({ x, y, yawRad }: Pose): boolean {
    const last = this.#sightedFrom;
    if (!last || distanceM([x, y], [last.x, last.y]) > SIGHT_EVERY.lengthM) return true;
    return Math.abs(wrapRad(yawRad - last.yawRad)) > SIGHT_EVERY.angleRad;
  }

  #sight(view: View): Sighting {
    const sighting = sightingOf(view.camera!, view.pose);
    this.#explorer.observe(view, sighting);
    this.#sightedFrom = view.pose;
    return sighting;
  }
}
