import { defineAgent } from "../lib/agent/mod.ts";
import { holdOptions } from "../lib/control/mod.ts";
import { ceilingWeights, SEARCH_NEEDS, searchPolicy } from "../lib/protocols/search/mod.ts";

export default defineAgent({
  description: "Knows the table by which items are placed, and reads every bundled need and clue exactly: the ceiling",
  isBaseline: true,
  tasks: ["search"],
  needs: SEARCH_NEEDS,
  options: holdOptions,
  start: (context) => searchPolicy(context, ceilingWeights),
});
