import { fields, listOf } from "../../input/mod.ts";
import { SCENE_LIMITS, targetSchema } from "../../scene/mod.ts";
import { defineTask } from "../definition.ts";
import { nameOfTarget } from "../targets.ts";

/** Drive to several objects or points in turn. */
export default defineTask({
  goal: fields({ stops: listOf(targetSchema, SCENE_LIMITS.legs, 1) }),
  privileged: ["map"],
  prepare: ({ goal: { stops }, scene }) => ({
    request: `Go to ${stops.map((stop) => nameOfTarget(scene, stop)).join(", then to ")}.`,
    legs: stops.map((stop) => [stop]),
  }),
});
