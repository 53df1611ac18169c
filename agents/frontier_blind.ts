import { defineAgent } from "../lib/agent/mod.ts";
import { holdOptions } from "../lib/control/mod.ts";
import { kindsFor, LOOK_NEEDS, lookPolicy } from "../lib/protocols/look/mod.ts";

export default defineAgent({
  description: "Explores by frontiers, and guesses what each thing is",
  isBaseline: true,
  tasks: ["object_nav"],
  needs: LOOK_NEEDS,
  options: holdOptions,
  start: (context) =>
    lookPolicy(context, ({ request }) => {
      const chance = context.random();
      // A model may also answer "wall".
      const optionCount = kindsFor(request).length + 1;
      return { isFit: chance > 1 - 1 / optionCount, chance };
    }),
});
