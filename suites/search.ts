import { defineSuite } from "../lib/scene/mod.ts";

export default defineSuite({
  description: "Find a small thing by name, by need or with a clue, in 28 homes: tune on half, and confirm on the rest",
  scenes: Array.from({ length: 28 }, (_, i) => `../scenes/search/home_${2000 + i}.json`),
});
