import { defineAgent } from "../lib/agent/mod.ts";
import { ARROWS_NEEDS, arrowsOptions, arrowsPolicy, modelChooser } from "../lib/protocols/arrows/mod.ts";

export default defineAgent({
  description: "Draws the free directions on the frame as arrows, and asks the model which to take and whether to stop",
  tasks: ["object_nav"],
  needs: ARROWS_NEEDS,
  options: arrowsOptions,
  asksModel: true,
  start: (context) => arrowsPolicy(context, modelChooser(context)),
});
