import { labelOf, type Target } from "../../scene/mod.ts";
import { defineTask } from "../definition.ts";
import { obstacleOf } from "../targets.ts";

/** Drive to one object or point, whose place is known. */
export default defineTask<Target>({
  privileged: ["map"],
  prepare: ({ goal, scene }) => ({ request: `Go to the ${labelOf(obstacleOf(scene, goal))}.`, legs: [[goal]] }),
});
