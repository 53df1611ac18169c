import { type GoalRegion, Path } from "../geometry/mod.ts";
import { positionOf, type Recording } from "../recording/mod.ts";
import { type Case, type Layout, layoutOf, type Scene } from "../scene/mod.ts";
import type { Task } from "../task/mod.ts";
import { Progress } from "./metrics/progress.ts";
import { applyRules } from "./rules.ts";

/** A recording laid over its scene: what every measure is taken from. */
export interface Trajectory extends Recording {
  readonly task: Task;
  readonly scene: Scene;
  readonly testCase: Case;
  readonly layout: Layout;
  /** The leg that it was on at each step. */
  readonly legs: readonly number[];
  /** Whether a finish at a step would have been a success. */
  readonly isSolvedAt: (step: number) => boolean;
  /** The goal region of its last leg so far that it ended in, or nearest to. */
  readonly region: GoalRegion;
  /** The one that was nearest at the start. */
  readonly firstRegion: GoalRegion;
  /** One point for each step. */
  readonly trail: Path;
  /** The shortest way from the recorded start, if there is one. */
  readonly shortest: Path | undefined;
  readonly progress: Progress;
}

export function alignWithScene(task: Task, given: Recording): Trajectory {
  const { scene, testCase } = task;
  const recording = applyRules(task, given);
  const trail = new Path(recording.steps.map(positionOf));
  const legs = task.legsAlong(recording.steps);
  const progress = new Progress(task, trail, legs);
  const shortest = task.shortestPath(...trail.points[0]);
  const firstRegion = task.nearestRegion(...trail.points[0]);
  const region = task.nearestRegion(...trail.points.at(-1)!, legs.at(-1));
  return {
    ...recording,
    task,
    scene,
    testCase,
    layout: layoutOf(scene),
    legs,
    isSolvedAt: (step) => task.isSolvedAt(recording.steps[step], legs[step]),
    region,
    firstRegion,
    trail,
    shortest,
    progress,
  };
}
