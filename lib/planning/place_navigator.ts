import type { Context, Drive, Observation, Place } from "../agent/mod.ts";
import type { GoalRegion } from "../geometry/mod.ts";
import { distanceField } from "../route/mod.ts";
import { layoutOfMap, type Obstacle, type Robot } from "../scene/mod.ts";
import { CLOSER_SHARE } from "./destination.ts";
import { MapNavigator } from "./map_navigator.ts";

type View = Observation<"pose" | "map" | "movers">;

/** A trip is given up after this long, and this many times its time at top speed. Less would give up in a crowd. */
const SPARE_S = 20;
const SLOWDOWN = 4;

export function tripLimitS(robot: Robot, walkM: number): number {
  return SPARE_S + SLOWDOWN * walkM / robot.maxSpeedMps;
}

interface Trip {
  readonly id: string;
  readonly target: Obstacle;
  readonly untilS: number;
  arrivalM: number;
}

/** Drives up to pieces of furniture, on the full map. */
export class PlaceNavigator {
  readonly #context: Context<object>;
  readonly #navigator: MapNavigator;
  #obstacles: ReadonlyMap<string, Obstacle> | undefined;
  #trip: Trip | undefined;

  constructor(context: Context<object>) {
    this.#context = context;
    // Code drives, so no command waits for an answer.
    this.#navigator = new MapNavigator({ ...context, latencyS: 0 });
  }

  /** No walk to a place can be shorter than this. */
  leastWalkM({ pose, map }: View, place: Place): number {
    return Math.max(0, this.#regionOf(map, place).rangeM(pose.x, pose.y) - place.arrivalM);
  }

  /** The walk to where a place can be searched from; Infinity if there is none within `maxM`. */
  walkM({ pose, map }: View, place: Place, maxM = Infinity): number {
    const field = distanceField(layoutOfMap(map).solids, this.#context.robot.radiusM, this.#regionOf(map, place));
    return field.distanceM(pose.x, pose.y, maxM);
  }

  /** The next command on the way to a place; undefined if the robot cannot get near enough to it. */
  driveTo(view: View, place: Place): Drive | undefined {
    const { robot } = this.#context;
    if (this.#trip?.id !== place.id) {
      const untilS = view.timeS + tripLimitS(robot, this.walkM(view, place));
      this.#trip = { id: place.id, target: this.#obstacleOf(view.map, place), arrivalM: place.arrivalM, untilS };
    }
    const trip = this.#trip;
    while (view.timeS < trip.untilS && trip.arrivalM > robot.radiusM / 2) {
      const action = this.#navigator.decide(view, trip);
      if (action.kind === "drive") return action;
      if (action.kind === "give_up") break;
      trip.arrivalM *= CLOSER_SHARE;
    }
    this.#trip = undefined;
    return undefined;
  }

  #obstacleOf(map: View["map"], { id }: Place): Obstacle {
    this.#obstacles ??= new Map(map.map((obstacle) => [obstacle.id, obstacle]));
    return this.#obstacles.get(id)!;
  }

  #regionOf(map: View["map"], place: Place): GoalRegion {
    return layoutOfMap(map).regionAround(this.#obstacleOf(map, place), place.arrivalM);
  }
}
