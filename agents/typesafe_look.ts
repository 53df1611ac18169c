import { defineAgent } from "../lib/agent/mod.ts";
import { holdOptions } from "../lib/control/mod.ts";
import { LOOK_NEEDS, lookPolicy, modelJudge } from "../lib/protocols/look/mod.ts";

export default defineAgent({
  description: "Explores by frontiers, and asks the model what each thing in sight is and whether it fits",
  tasks: ["object_nav"],
  needs: LOOK_NEEDS,
  options: holdOptions,
  asksModel: true,
  start: (context) => lookPolicy(context, modelJudge(context)),
});
