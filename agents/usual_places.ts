import { defineAgent } from "../lib/agent/mod.ts";
import { holdOptions } from "../lib/control/mod.ts";
import { SEARCH_NEEDS, searchPolicy, usualWeight } from "../lib/protocols/search/mod.ts";

export default defineAgent({
  description: "Searches where things usually lie, whatever it is asked for: the control for a model",
  isBaseline: true,
  tasks: ["search"],
  needs: SEARCH_NEEDS,
  options: holdOptions,
  start: (context) => searchPolicy(context, (_view, left) => left.map(usualWeight)),
});
