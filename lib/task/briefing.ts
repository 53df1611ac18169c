import { bearingRad, type GoalRegion, type Pose } from "../geometry/mod.ts";
import { labelOf, type Obstacle } from "../scene/mod.ts";
import type { Channel, Goal, Place } from "./channels.ts";
import { SearchedPlaces } from "./places.ts";
import type { Task } from "./task.ts";

/** What a task tells an agent through one episode. */
export class Briefing {
  readonly #task: Task;
  readonly #searched: SearchedPlaces | undefined;
  #region: GoalRegion | undefined;

  constructor(task: Task, needs: ReadonlySet<Channel>) {
    this.#task = task;
    this.#searched = needs.has("places") ? new SearchedPlaces(task) : undefined;
  }

  /** Is told where the robot really is, at the start and after every step. */
  visit(x: number, y: number): void {
    this.#region ??= this.#task.nearestRegion(x, y);
    this.#searched?.visit(x, y);
  }

  /** The target that was nearest at the start, as seen from where the robot believes that it is. */
  goal(pose: Pose): Goal {
    const region = this.#region!;
    const target = region.target as Obstacle;
    return {
      label: labelOf(target),
      rangeM: region.rangeM(pose.x, pose.y),
      bearingRad: bearingRad(pose, region.center),
      arrivalM: region.arrivalM,
      wallBetween: !region.hasSight(pose.x, pose.y),
      center: [region.center[0], region.center[1]],
      target,
    };
  }

  get request(): string {
    return this.#task.request;
  }

  get places(): readonly Place[] {
    return this.#searched!.places;
  }
}
