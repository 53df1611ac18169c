import { between, distanceM, type Point, type PoseTuple } from "../geometry/mod.ts";
import type { Task } from "../task/mod.ts";
import type { WorldState } from "../world/mod.ts";

/** More samples would notice a thinner slice of the band, and slow every step near the goal. */
const SAMPLES_PER_BAND = 8;
const MAX_SAMPLES = 10_000;

/** The state at which a step entered a goal region, if it went right through it and out again. */
export function stopAtEntry(task: Task, [fromX, fromY]: PoseTuple, state: WorldState): WorldState {
  const { arrival, arrivalM } = task.testCase;
  if (arrival !== "entered" || state.contact !== undefined) return state;
  const from: Point = [fromX, fromY];
  const to: Point = [state.pose.x, state.pose.y];
  const lengthM = distanceM(from, to);
  if (task.regions.every((region) => region.rangeM(...to) > arrivalM + lengthM) || task.isAtGoal(...to)) return state;
  const samples = Math.min(Math.ceil(lengthM / arrivalM * SAMPLES_PER_BAND), MAX_SAMPLES);
  for (let sample = 1; sample < samples; sample++) {
    const [x, y] = between(from, to, sample / samples);
    if (task.isAtGoal(x, y)) return { ...state, pose: { x, y, yawRad: state.pose.yawRad } };
  }
  return state;
}
