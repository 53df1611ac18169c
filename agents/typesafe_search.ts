import { defineAgent } from "../lib/agent/mod.ts";
import {
  askInRounds,
  inOrder,
  MAX_OPTIONS,
  optionsFor,
  placeWeights,
  questionsFor,
  SEARCH_NEEDS,
  searchOptions,
  searchPolicy,
  stateFor,
  twin,
} from "../lib/protocols/search/mod.ts";
import { marksOf } from "../lib/scene/mod.ts";

export default defineAgent({
  description: "Asks the model in which room and on which furniture the item lies, and searches by its chances",
  tasks: ["search"],
  needs: SEARCH_NEEDS,
  options: searchOptions,
  twin,
  start: (context) =>
    searchPolicy(context, async (view, left) => {
      const options = optionsFor(left, marksOf(context.robot).isBefore04 ? MAX_OPTIONS : Infinity);
      const { order, wording } = context.options;
      const questions = questionsFor(view.request, inOrder(options, order, context.random), wording);
      if (Object.keys(questions).length === 0) return left.map(() => 1);
      const state = stateFor(view);
      const answers = await askInRounds(questions, async (questions) =>
        (await context.ask({ state, questions })).answers);
      return placeWeights(left, options, answers);
    }),
});
