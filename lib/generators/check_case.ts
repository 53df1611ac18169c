import { footprintOf, isWithin } from "../geometry/mod.ts";
import { quote, refuse } from "../input/mod.ts";
import { BOUNDS_ID, type Case, labelOf, layoutOf, type Mover, type Scene, SCENE_LIMITS } from "../scene/mod.ts";
import { type TaskDefinitions, taskOf } from "../task/mod.ts";

/** How far from a point a mover can start, at most. */
function farthestStartM({ start, startWithin }: Mover, x: number, y: number): number {
  if (start) return Math.hypot(start[0] - x, start[1] - y);
  const [minX, minY, maxX, maxY] = startWithin!;
  return Math.hypot(Math.max(x - minX, maxX - x), Math.max(y - minY, maxY - y));
}

function startProblem(scene: Scene, [x, y, yawRad]: Case["start"]): string | undefined {
  const { solids, blocking } = layoutOf(scene);
  const { radiusM } = scene.robot;
  if (!scene.openBounds && !isWithin(scene.bounds, x, y)) return `"start" must be within the bounds: got [${x}, ${y}]`;
  const rule = `"start" must be at least ${radiusM} m from every obstacle`;
  const nameOf = (owner: number): string => {
    const { id } = blocking[owner];
    const label = labelOf(blocking[owner]);
    return id === BOUNDS_ID ? "the edge of the bounds" : label === id ? quote(id) : `${quote(id)} (${label})`;
  };
  const owner = solids.ownerAt(x, y);
  const nearest = solids.nearest(x, y, radiusM - 1e-9);
  if (owner >= 0) return `${rule}: it is inside ${nameOf(owner)}`;
  if (nearest) return `${rule}: ${nameOf(nearest.owner)} is ${nearest.distanceM.toFixed(2)} m away`;
  const gap = scene.robot.footprint && footprintOf(scene.robot.footprint).gapTo(solids, { x, y, yawRad });
  if (gap && gap.gapM <= 0) return `"start" must leave room for the robot's footprint: it touches ${nameOf(gap.owner)}`;
  const mover = scene.movers.find((one) => farthestStartM(one, x, y) < radiusM + one.radiusM);
  return mover && `${rule}: the mover ${quote(mover.id)} starts on it`;
}

/** Why a case cannot be driven, if it cannot. */
export function caseProblem(scene: Scene, testCase: Case, definitions?: TaskDefinitions): string | undefined {
  const [x, y] = testCase.start;
  const task = taskOf(scene, testCase, { definitions });
  const problem = startProblem(task.scene, testCase.start) ?? task.requestProblem;
  const { radiusM } = scene.robot;
  if (problem) return problem;
  if (task.legs.every((leg) => leg.contains(x, y))) {
    const rangeM = task.nearestRegion(x, y).rangeM(x, y).toFixed(2);
    return `"start" must be outside the goal region: the target is ${rangeM} m away, and "arrivalM" is ${testCase.arrivalM}`;
  }
  if ((testCase.timeLimitS ?? 0) / scene.stepS > SCENE_LIMITS.steps) {
    return `"timeLimitS" must take at most ${SCENE_LIMITS.steps} steps: got ${testCase.timeLimitS} s in steps of ${scene.stepS} s`;
  }
  if (task.shortestM(x, y) === Infinity) {
    return `"goal" must be reachable: a robot of radius ${radiusM} m has no way from the start to within ${testCase.arrivalM} m of it`;
  }
  const steps = Math.ceil(task.timeLimitS() / scene.stepS);
  if (steps * scene.movers.length <= SCENE_LIMITS.moverPositions) return undefined;
  return `its movers times its steps must be at most ${SCENE_LIMITS.moverPositions}: got ${scene.movers.length} × ${steps}; shorten "timeLimitS"`;
}

export function checkCase(scene: Scene, testCase: Case, source: string, definitions?: TaskDefinitions): void {
  const problem = caseProblem(scene, testCase, definitions);
  if (problem) refuse(`load case ${quote(testCase.id)} of ${quote(source)}`, problem);
}
