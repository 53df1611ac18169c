import type { PoseTuple } from "../../geometry/mod.ts";
import { type EpisodeKey, isExternal, type RunFolder } from "../../recording/mod.ts";
import type { Task } from "../../task/mod.ts";
import type { World } from "../../world/mod.ts";

/** Why an external robot's episode cannot be scored from where it stands, if it cannot. */
export function startProblem(task: Task, world: World, flag: string): string | undefined {
  const { x, y } = world.state.pose;
  const leftM = task.shortestM(x, y);
  const where = `The robot stands at (${x.toFixed(2)}, ${y.toFixed(2)})`;
  if (leftM === 0) {
    const orReset = flag === "--ros" ? ", or name a service with --ros-reset" : "";
    return `${where}, already in the goal region: move it${orReset}`;
  }
  if (leftM < Infinity) return undefined;
  const orAnchor = flag === "--dimsim" ? "" : `, or add ${flag}-anchor`;
  return `${where}, from which the scene has no way to the goal: check that its pose is in the scene's frame${orAnchor}`;
}

/**
 * Where a simulated episode starts. In a run with an external robot, that is where the first such arm began,
 * and is undefined until that episode has a score.
 */
export function startOf(run: RunFolder, key: EpisodeKey): PoseTuple | undefined {
  const outside = run.manifest.arms.find(isExternal);
  if (!outside) return run.testCase(key).start;
  const recording = run.episode({ ...key, arm: outside.name }).readRecording();
  return recording && recording.end.reason !== "error" ? recording.steps[0].pose : undefined;
}
