import { defineAgent } from "../lib/agent/mod.ts";
import { holdOptions } from "../lib/control/mod.ts";
import { kindQuestion, LOOK_NEEDS, lookPolicy } from "../lib/protocols/look/mod.ts";

export default defineAgent({
  description: "Explores by frontiers, and guesses what each thing is",
  isBaseline: true,
  tasks: ["object_nav"],
  needs: LOOK_NEEDS,
  options: holdOptions,
  start: (context) =>
    lookPolicy(context, ({ request }) => {
      const chance = context.random();
      const kindCount = Object.keys(kindQuestion(request).criteria).length;
      return { isFit: chance > 1 - 1 / kindCount, chance };
    }),
});
