import { defineAgent } from "../lib/agent/mod.ts";
import { holdOptions } from "../lib/control/mod.ts";
import { SEARCH_NEEDS, searchPolicy, tableWeights } from "../lib/protocols/search/mod.ts";

export default defineAgent({
  description: "Searches where ProcTHOR's table puts the item that is named; it reads no need or clue",
  isBaseline: true,
  tasks: ["search"],
  needs: SEARCH_NEEDS,
  options: holdOptions,
  start: (context) => searchPolicy(context, ({ request }, left) => tableWeights(request, left)),
});
