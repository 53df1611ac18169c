import { defineAgent } from "../lib/agent/mod.ts";
import { holdOptions } from "../lib/control/mod.ts";
import { ruleWeights, SEARCH_NEEDS, searchPolicy } from "../lib/protocols/search/mod.ts";

export default defineAgent({
  description: "Searches by fifty lines of rules that were written from the tuning split: what a model must beat",
  isBaseline: true,
  tasks: ["search"],
  needs: SEARCH_NEEDS,
  options: holdOptions,
  start: (context) => searchPolicy(context, ruleWeights),
});
