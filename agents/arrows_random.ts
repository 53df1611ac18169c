import { defineAgent } from "../lib/agent/mod.ts";
import { ARROWS_NEEDS, arrowsOptions, arrowsPolicy, randomChooser } from "../lib/protocols/arrows/mod.ts";

export default defineAgent({
  description: "Picks among the moves of typesafe_arrows by chance, and stops by chance",
  isBaseline: true,
  tasks: ["object_nav"],
  needs: ARROWS_NEEDS,
  options: arrowsOptions,
  start: (context) => arrowsPolicy(context, randomChooser(context)),
});
