import { defineAgent } from "../lib/agent/mod.ts";
import { holdOptions } from "../lib/control/mod.ts";
import { SEARCH_NEEDS, searchPolicy } from "../lib/protocols/search/mod.ts";

export default defineAgent({
  description: "Searches the nearest furniture first: no knowledge",
  isBaseline: true,
  tasks: ["search"],
  needs: SEARCH_NEEDS,
  options: holdOptions,
  start: (context) => searchPolicy(context, (_view, left) => left.map(() => 1)),
});
