import { type Bounds, centerOf, distanceM, grow, type Point, round } from "../geometry/mod.ts";
import { quote, refuse } from "../input/mod.ts";
import { type Random, randomStream, shuffled, uniform } from "../random/mod.ts";
import {
  blocksBody,
  type Case,
  isFurniture,
  layoutOf,
  type Obstacle,
  outerRadiusM,
  pieceIdOf,
  replaceCases,
  type Scene,
  slug,
  uniqueNames,
} from "../scene/mod.ts";
import { taskOf } from "../task/mod.ts";
import { type CaseArea, rectangleArea } from "./case_area.ts";
import { caseProblem } from "./check_case.ts";
import { difficultyTags } from "./difficulty.ts";

export const LEAST_ROUTE_M = 3;
export const MOST_ROUTE_M = 25;

const START_CLEARANCE_M = 0.15;
const START_SPACING_M = 1.5;
const POINT_ARRIVAL_M = 0.5;
const DRAWS_PER_POINT = 2000;
const STARTS_PER_TARGET = 16;
const TARGETS_PER_CASE = 4;
/** The search ends after this many targets in a row that give no case. */
const MAX_MISSES = 40;

const DEFAULTS = { arrival: "declared", contact: "slide", tags: [] } as const;

type Draft = Omit<Case, "id">;

/** A random position with room for the robot to start. */
export function freePoint(scene: Scene, area: CaseArea, random: Random, within: Bounds): Point | undefined {
  const [minX, minY, maxX, maxY] = scene.bounds.map((edgeM, i) =>
    (i < 2 ? Math.max : Math.min)(edgeM, within[i], area.bounds[i])
  );
  for (let draw = 0; draw < DRAWS_PER_POINT && minX < maxX && minY < maxY; draw++) {
    const x = round(uniform(random, minX, maxX), 2);
    const y = round(uniform(random, minY, maxY), 2);
    if (area.contains(x, y) && layoutOf(scene).solids.fits(x, y, outerRadiusM(scene.robot) + START_CLEARANCE_M)) {
      return [x, y];
    }
  }
  return undefined;
}

/** Labelled furniture in a seeded order that takes one of each label before any second. */
function targetsOf(scene: Scene, random: Random): Obstacle[] {
  const labelled = scene.obstacles.filter((one) => one.label && one.kind !== "wall" && one.shape !== "grid");
  const withParts = new Set(scene.obstacles.map(({ id }) => pieceIdOf(id)));
  const furniture = labelled.filter((one) => (blocksBody(one) && isFurniture(one)) || withParts.has(one.id));
  const groups = [
    ...Map.groupBy(shuffled(random, furniture.length > 0 ? furniture : labelled), ({ label }) => label).values(),
  ];
  const ranked = shuffled(random, groups).flatMap((group) => group.map((target, rank) => ({ target, rank })));
  return ranked.sort((a, b) => a.rank - b.rank).map(({ target }) => target);
}

/** The best of a few random starts for a goal: a detour if one is wanted, and far from the earlier starts. */
function bestDraft(
  scene: Scene,
  area: CaseArea,
  random: Random,
  goalSpec: Pick<Case, "goal" | "arrivalM">,
  wantsDetour: boolean,
  earlier: readonly Draft[],
): Draft | undefined {
  const base: Case = { id: "draft", start: [0, 0, 0], ...goalSpec, ...DEFAULTS };
  const task = taskOf(scene, base);
  let best: Draft | undefined;
  let bestScore = -1;
  for (let tries = 0; tries < STARTS_PER_TARGET && bestScore < 3; tries++) {
    const point = freePoint(scene, area, random, grow(task.regions[0].bounds, 0.8 * MOST_ROUTE_M));
    if (!point) break;
    const testCase: Case = { ...base, start: [...point, round(uniform(random, -Math.PI, Math.PI), 2)] };
    const shortestM = task.shortestM(...point, MOST_ROUTE_M);
    if (shortestM < LEAST_ROUTE_M || shortestM > MOST_ROUTE_M || caseProblem(scene, testCase)) continue;
    const tags = difficultyTags(scene, testCase, shortestM);
    const isApart = earlier.every(({ start }) => distanceM([start[0], start[1]], point) >= START_SPACING_M);
    const score = 2 * Number(tags.includes("detour") === wantsDetour) + Number(isApart);
    if (score > bestScore) {
      best = { ...testCase, tags };
      bestScore = score;
    }
  }
  return best;
}

/**
 * Adds up to `count` valid cases, with routes of {@link LEAST_ROUTE_M} to {@link MOST_ROUTE_M} m. Two in three are
 * detours, where the scene has enough. The targets are labelled furniture, and every label is used before one is
 * repeated. If nothing is labelled, they are points with an `arrivalM` of {@link POINT_ARRIVAL_M}.
 *
 * @reference Generated cases
 */
export function withCases(scene: Scene, count: number, seed: number, area?: CaseArea): Scene {
  const random = randomStream(seed, scene.id, scene.cases.length, "cases");
  const targets = targetsOf(scene, random).filter((target) => area?.holdsTarget(...centerOf(target)) ?? true);
  area ??= rectangleArea(scene.bounds);
  const unique = uniqueNames(scene.cases.map(({ id }) => id));
  const cases = [...scene.cases];
  let targetIndex = 0;
  let misses = 0;
  let skippedTargets = 0;
  while (cases.length < scene.cases.length + count && misses < 2 * MAX_MISSES) {
    // Where no labelled thing can be reached, points are all that is left.
    const target: Obstacle | undefined = misses < MAX_MISSES ? targets[targetIndex++ % targets.length] : undefined;
    const point = target ? undefined : freePoint(scene, area, random, scene.bounds);
    const wantsDetour = cases.length % 3 !== 0;
    const goalSpec = target
      ? { goal: { object: target.id }, arrivalM: 1 }
      : point && { goal: { point }, arrivalM: POINT_ARRIVAL_M };
    const draft = goalSpec && bestDraft(scene, area, random, goalSpec, wantsDetour, cases);
    if (!draft) {
      misses++;
      continue;
    }
    if (wantsDetour && !draft.tags.includes("detour")) {
      skippedTargets++;
      if (skippedTargets < TARGETS_PER_CASE) continue;
    }
    cases.push({ ...draft, id: unique(slug(target?.label ?? "point", "target")) });
    misses = 0;
    skippedTargets = 0;
  }
  return replaceCases(scene, cases);
}

/** The scene with one more case, between two points. With no heading, the robot faces the goal. */
export function withCase(scene: Scene, [x, y, yawRad]: readonly number[], goal: Point, source: string): Scene {
  const testCase: Case = {
    ...DEFAULTS,
    id: uniqueNames(scene.cases.map(({ id }) => id))("point"),
    start: [x, y, yawRad ?? round(Math.atan2(goal[1] - y, goal[0] - x), 2)],
    goal: { point: goal },
    arrivalM: POINT_ARRIVAL_M,
  };
  const problem = caseProblem(scene, testCase);
  if (problem) refuse(`add the case to ${quote(source)}`, problem);
  const tags = difficultyTags(scene, testCase, taskOf(scene, testCase).shortestM(x, y));
  return replaceCases(scene, [...scene.cases, { ...testCase, tags }]);
}
