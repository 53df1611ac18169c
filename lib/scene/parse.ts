import { boundsOf, forEachEdge, type Point } from "../geometry/mod.ts";
import { badInput, quote, suggest, validate } from "../input/mod.ts";
import { canStrafe, canTurn } from "./body.ts";
import { SCENE_LIMITS } from "./limits.ts";
import { casesSchema, sceneSchema } from "./schema.ts";
import type { Case, Obstacle, Robot, Scene } from "./types.ts";

/** The id under which solid bounds stand among the obstacles. */
export const BOUNDS_ID = "(bounds)";

const checked = new WeakSet<Scene>();

export function deepFreeze<T>(value: T): T {
  if (typeof value === "object" && value !== null) Object.values(Object.freeze(value)).forEach(deepFreeze);
  return value;
}

/** Whether an item can lie on it. That is so of any object, or the list of places would give the item away. */
export function isPlace({ kind, shape }: Obstacle): boolean {
  return kind !== "wall" && shape !== "grid";
}

/** The goal of a case that names no task; for any other, an empty one. */
export function plainGoalOf({ task, goal }: Case): { object?: string; point?: Point; items?: readonly string[] } {
  return task === undefined ? goal : {};
}

function* repeatedIds({ obstacles, movers, cases }: Scene): Generator<string> {
  const things = new Set([BOUNDS_ID]);
  const folders = new Set<string>();
  for (const [list, items] of Object.entries({ obstacles, movers, cases })) {
    const taken = list === "cases" ? folders : things;
    for (const [i, { id }] of items.entries()) {
      // Cases name folders, and some systems ignore letter case.
      const key = list === "cases" ? id.normalize().toLowerCase() : id;
      if (taken.has(key)) yield `"${list}[${i}].id" must be unique: ${quote(id)} is taken`;
      taken.add(key);
    }
  }
}

function* oversizedShapes({ obstacles, bounds }: Scene): Generator<string> {
  let points = 0;
  let gridEdges = 0;
  for (const [i, obstacle] of obstacles.entries()) {
    if ("points" in obstacle) points += obstacle.points.length;
    if ("points" in obstacle && points > SCENE_LIMITS.points) {
      yield `"obstacles" must have at most ${SCENE_LIMITS.points} points in all: "obstacles[${i}]" passes that`;
    }
    if (boundsOf(obstacle).some((edgeM, side) => Math.abs(edgeM - bounds[side]) > 2 * SCENE_LIMITS.sideM)) {
      yield `"obstacles[${i}]" must lie within ${2 * SCENE_LIMITS.sideM} m of the bounds: it spans ${
        quote(boundsOf(obstacle))
      }`;
    }
    if (obstacle.shape !== "grid") continue;
    try {
      forEachEdge(obstacle, () => {
        if (++gridEdges > SCENE_LIMITS.gridEdges) throw new RangeError();
      });
    } catch {
      yield `"obstacles[${i}].rows" must have at most ${SCENE_LIMITS.gridEdges} straight edges: clean the noise from the map`;
    }
  }
}

function* itemProblems({ obstacles, rooms = [], items = [], cases }: Scene): Generator<string> {
  for (const [list, entries] of Object.entries({ rooms, items })) {
    const taken = new Set<string>();
    for (const [i, { id }] of entries.entries()) {
      if (taken.has(id)) yield `"${list}[${i}].id" must be unique: ${quote(id)} is taken`;
      taken.add(id);
    }
  }
  const itemIds = new Set(items.map(({ id }) => id));
  const furniture = new Set(obstacles.filter(isPlace).map(({ id }) => id));
  for (const [i, { on }] of items.entries()) {
    const rule = `"items[${i}].on" must be the id of a piece of furniture`;
    if (itemIds.has(on)) yield `${rule}: ${quote(on)} is an item; name what that stands on`;
    if (furniture.has(on)) continue;
    const isObstacle = obstacles.some(({ id }) => id === on);
    yield `${rule}: ${
      isObstacle ? `${quote(on)} is a wall or a grid` : `got ${quote(on)}; ${suggest(on, [...furniture])}`
    }`;
  }
  for (const [i, testCase] of cases.entries()) {
    const { id } = testCase;
    const unknown = plainGoalOf(testCase).items?.find((item) => !itemIds.has(item));
    if (unknown === undefined) continue;
    const hint = items.length > 0 ? suggest(unknown, [...itemIds]) : 'the scene has no "items"';
    yield `"cases[${i}].goal.items" of case ${quote(id)} must be items' ids: got ${quote(unknown)}; ${hint}`;
  }
}

function* problems(scene: Scene): Generator<string> {
  yield* repeatedIds(scene);
  yield* oversizedShapes(scene);
  yield* itemProblems(scene);
  if (!canTurn(scene.robot) && !canStrafe(scene.robot)) {
    yield `"robot.limits" must let the robot turn both ways or strafe both ways: got ${quote(scene.robot.limits)}`;
  }
  const shapes = new Map(scene.obstacles.map(({ id, shape }) => [id, shape]));
  for (const [i, testCase] of scene.cases.entries()) {
    const goal = plainGoalOf(testCase);
    if (goal.object === undefined) continue;
    const field = `"cases[${i}].goal.object" of case ${quote(testCase.id)}`;
    const shape = shapes.get(goal.object);
    if (shape === "grid") yield `${field} must be an object with an edge: ${quote(goal.object)} is a grid`;
    if (!shape) {
      yield `${field} must be an obstacle's id: got ${quote(goal.object)}; ${suggest(goal.object, [...shapes.keys()])}`;
    }
  }
}

/**
 * Checks scene data and fills in its defaults. Whether each case can be driven is checked when a run is planned.
 *
 * @param data Parsed scene JSON, or an object of the same form.
 * @param source What errors call the data, such as its file name.
 */
export function parseScene(data: unknown, source = "scene"): Scene {
  if (checked.has(data as Scene)) return data as Scene;
  const action = `load ${quote(source)}`;
  const scene = validate(sceneSchema, data, action);
  for (const problem of problems(scene)) throw badInput(new RangeError(`Cannot ${action} as ${problem}`));
  checked.add(deepFreeze(scene));
  return scene;
}

/** The scene with other cases, checked. It shares the first one's obstacles, and so their indexes and fields. */
export function replaceCases(scene: Scene, cases: readonly Case[]): Scene {
  const changed = Object.freeze({
    ...scene,
    cases: deepFreeze(validate(casesSchema, cases, `change the cases of ${quote(scene.id)}`)),
  });
  checked.add(changed);
  return changed;
}

const scenesByRobot = new WeakMap<Scene, WeakMap<Robot, Scene>>();

/** The scene with another robot. It shares the first one's obstacles, and so their indexes. */
export function withRobot(scene: Scene, robot: Robot | undefined): Scene {
  if (!robot) return scene;
  return scenesByRobot.getOrInsertComputed(scene, () => new WeakMap()).getOrInsertComputed(
    robot,
    () => Object.freeze({ ...scene, robot: deepFreeze(robot) }),
  );
}
