import { distanceM, type Path } from "../../geometry/mod.ts";
import { appliedStepOf, type Decision } from "../../recording/mod.ts";
import type { Task } from "../../task/mod.ts";

const MAX_WEDGE_M = 10;
const CLOSER_M = 1e-3;
const MIN_DISTANCE_SLACK_M = 0.005;

/**
 * The walkable distance is the length of the shortest path to the goal region among the static obstacles, for a disc of
 * the robot's radius. It is computed without a grid, on the tangents and arcs that the disc follows round corners. Only
 * the region's border is sampled, every 5 cm and at its corners. Where a robot has wedged itself so that no path has
 * room to start, the way back out is added.
 * @remarks It is looked up along a trail only where it is needed.
 * @reference Grading
 */
export class Progress {
  readonly #task: Task;
  readonly #trail: Path;
  readonly #distancesM: Float64Array;
  readonly #legs: readonly number[];

  /** @param legs The leg at each point of the trail. */
  constructor(task: Task, trail: Path, legs: readonly number[]) {
    this.#legs = legs;
    this.#task = task;
    this.#trail = trail;
    this.#distancesM = new Float64Array(trail.points.length).fill(NaN);
  }

  leftM(step: number): number {
    const known = this.#distancesM;
    const { marksM } = this.#trail;
    if (Number.isNaN(known[step])) known[step] = this.#lookUpM(step);
    // Standing still is common, and leaves the distance as it is.
    for (let next = step + 1; marksM[next] === marksM[step] && Number.isNaN(known[next]); next++) {
      known[next] = known[step];
    }
    return known[step];
  }

  /** A robot can wedge itself where no route has room to start. Its way out is then the way that it came. */
  #lookUpM(step: number): number {
    const { points, marksM } = this.#trail;
    for (let from = step; from >= 0 && marksM[step] - marksM[from] <= MAX_WEDGE_M; from--) {
      const isRepeat = from < step && marksM[from] === marksM[from + 1];
      const leftM = isRepeat ? Infinity : this.#task.legs[this.#legs[step]].shortestM(points[from][0], points[from][1]);
      if (leftM < Infinity) return leftM + distanceM(points[from], points[step]);
    }
    return Infinity;
  }

  get finalM(): number {
    return this.leftM(this.#distancesM.length - 1);
  }

  /** The distance changes no faster than the robot moves, so most stretches can be ruled out from their ends. */
  leastM(): number {
    const { marksM } = this.#trail;
    let leastM = Math.min(this.leftM(0), this.finalM);
    const search = (from: number, to: number): void => {
      const floorM = Math.max(0, (this.leftM(from) + this.leftM(to) - (marksM[to] - marksM[from])) / 2);
      if (to - from < 2 || floorM >= leastM - (floorM > 0 ? MIN_DISTANCE_SLACK_M : 0)) return;
      const middle = (from + to) >> 1;
      leastM = Math.min(leastM, this.leftM(middle));
      search(from, middle);
      search(middle, to);
    };
    search(0, marksM.length - 1);
    return leastM;
  }

  /** How much nearer each decision brought the robot by the time of the next. */
  gainsM(decisions: readonly Decision[]): number[] {
    const lastStep = this.#distancesM.length - 1;
    const starts = decisions.map(appliedStepOf);
    return starts.map((step, i) => this.leftM(step) - this.leftM(starts[i + 1] ?? lastStep));
  }
}

export function closerRate(decisions: readonly Decision[], gainsM: readonly number[]): number | null {
  const driven = gainsM.filter((_, i) => decisions[i].action?.kind === "drive");
  return driven.length ? driven.filter((gainM) => gainM > CLOSER_M).length / driven.length : null;
}
