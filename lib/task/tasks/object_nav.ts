import { z } from "zod";
import { fields, listOf, quote } from "../../input/mod.ts";
import { isPlace, labelOf, type Obstacle, type Scene, SCENE_LIMITS } from "../../scene/mod.ts";
import { defineTask } from "../definition.ts";
import { nameOfKind, piecesByKind } from "../object_nav/kinds.ts";
import { obstacleOf } from "../targets.ts";

/**
 * The time limit allows for a shortest path of this length in every scene, so that it tells nothing of the home's size
 * or the goal's distance.
 *
 * @reference ObjectNav
 */
const ALLOWED_M = 100;
/**
 * No channel tells an ordinary agent a case's `arrivalM`, so the bundled ones aim for this. A case with a smaller one
 * needs a `request` of its own, as does one that leaves out a piece of the kind that it asks for.
 *
 * @reference ObjectNav
 */
const USUAL_ARRIVAL_M = 1;

function piecesOf(scene: Scene, objects: readonly string[]): Obstacle[] {
  return objects.map((object) => obstacleOf(scene, { object }));
}

function kindsOf(pieces: readonly Obstacle[]): string[] {
  return [...new Set(pieces.map((piece) => nameOfKind(labelOf(piece))))].sort();
}

function requestFor(kinds: readonly string[]): string {
  return `Find the ${kinds.join(" or ")}.`;
}

/** With no map, find a piece of furniture that is asked for in words (Batra et al., 2020). Any fitting piece will do. */
export default defineTask({
  goal: fields({ objects: listOf(z.string(), SCENE_LIMITS.targets, 1) }),
  privileged: ["goal", "map", "places", "seen", "movers", "segments"],
  prepare({ goal, scene }) {
    const kinds = kindsOf(piecesOf(scene, goal.objects));
    return {
      request: requestFor(kinds),
      legs: [goal.objects.map((object) => ({ object }))],
      label: kinds.join(" or "),
      allowedM: ALLOWED_M,
      poseFrom: "start",
    };
  },
  check({ goal, scene, request, testCase: { arrivalM } }) {
    const pieces = piecesOf(scene, goal.objects);
    const wall = pieces.find((piece) => !isPlace(piece));
    if (wall) return `"goal.objects" must list pieces of furniture: ${quote(wall.id)} is a wall`;
    const kinds = kindsOf(pieces);
    if (request !== requestFor(kinds)) return undefined;
    if (arrivalM < USUAL_ARRIVAL_M) {
      return `"arrivalM" must be at least ${USUAL_ARRIVAL_M}, unless a "request" says how near to come: it is ${arrivalM}`;
    }
    const byKind = piecesByKind(scene);
    const uncounted = kinds.flatMap((kind) => byKind.get(kind) ?? []).find(({ id }) => !goal.objects.includes(id));
    if (!uncounted) return undefined;
    return `"goal.objects" must list every piece that answers ${quote(request)}: ` +
      `add ${quote(uncounted.id)}, or give a "request" that tells them apart`;
  },
});
