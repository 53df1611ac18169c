import { type PoseTuple, round } from "../geometry/mod.ts";
import { type Random, uniform } from "../random/mod.ts";
import type { Case, Scene } from "../scene/mod.ts";
import { taskOf } from "../task/mod.ts";
import type { CaseArea } from "./case_area.ts";
import { freePoint, LEAST_ROUTE_M } from "./cases.ts";
import { caseProblem } from "./check_case.ts";

const MOST_TRIES = 100;

/**
 * The start of a search or of an ObjectNav case is the first random pose with a route of over {@link LEAST_ROUTE_M} m
 * to every goal. To prefer one pose to another would hint at the goals.
 *
 * @reference Generated cases
 */
export function drawStart(
  random: Random,
  scene: Scene,
  area: CaseArea,
  drafts: readonly Case[],
): PoseTuple | undefined {
  const tasks = drafts.map((draft) => taskOf(scene, draft));
  for (let tries = 0; tries < MOST_TRIES; tries++) {
    const point = freePoint(tasks[0].scene, area, random, scene.bounds);
    if (!point) return undefined;
    const start: PoseTuple = [...point, round(uniform(random, -Math.PI, Math.PI), 2)];
    const isFar = tasks.every((task) => task.shortestM(...point) > LEAST_ROUTE_M);
    if (isFar && !drafts.some((draft) => caseProblem(scene, { ...draft, start }))) return start;
  }
  return undefined;
}
