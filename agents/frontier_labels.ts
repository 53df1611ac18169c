import { defineAgent } from "../lib/agent/mod.ts";
import { holdOptions } from "../lib/control/mod.ts";
import { judgeByLabel, LOOK_NEEDS, lookPolicy } from "../lib/protocols/look/mod.ts";

export default defineAgent({
  description: "Explores by frontiers, and is told each thing's true label and no more",
  isBaseline: true,
  tasks: ["object_nav"],
  needs: [...LOOK_NEEDS, "segments"],
  options: holdOptions,
  start: (context) => lookPolicy(context, judgeByLabel),
});
