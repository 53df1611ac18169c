import { z } from "zod";
import { fields, listOf } from "../../input/mod.ts";
import { labelOf, SCENE_LIMITS } from "../../scene/mod.ts";
import { defineTask } from "../definition.ts";
import { nameOfKind } from "../object_nav/kinds.ts";
import { obstacleOf } from "../targets.ts";

/** The same in every scene, so that the time limit tells nothing of the home's size or the goal's distance. */
const ALLOWED_M = 100;

/** With no map, find a piece of furniture that is asked for in words (Batra et al., 2020). Any fitting piece will do. */
export default defineTask({
  goal: fields({ objects: listOf(z.string(), SCENE_LIMITS.targets, 1) }),
  privileged: ["goal", "map", "places", "seen", "movers", "segments"],
  prepare({ goal, scene }) {
    const targets = goal.objects.map((object) => ({ object }));
    const names = targets.map((target) => nameOfKind(labelOf(obstacleOf(scene, target))));
    const label = [...new Set(names)].sort().join(" or ");
    return { request: `Find the ${label}.`, legs: [targets], label, allowedM: ALLOWED_M, poseFrom: "start" };
  },
});
