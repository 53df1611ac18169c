import { defineAgent } from "../lib/agent/mod.ts";
import { holdOptions } from "../lib/control/mod.ts";
import {
  optionsFor,
  placeWeights,
  questionsFor,
  SEARCH_NEEDS,
  searchPolicy,
  stateFor,
  twin,
} from "../lib/protocols/search/mod.ts";

export default defineAgent({
  description: "Asks the model in which room and on which furniture the item lies, and searches by its chances",
  tasks: ["search"],
  needs: SEARCH_NEEDS,
  options: holdOptions,
  twin,
  start: (context) =>
    searchPolicy(context, async (view, left) => {
      const options = optionsFor(left);
      const questions = questionsFor(view.request, options);
      if (Object.keys(questions).length === 0) return left.map(() => 1);
      const { answers } = await context.ask({ state: stateFor(view), questions });
      return placeWeights(left, options, answers);
    }),
});
