import { defineSuite } from "../lib/scene/mod.ts";

const homesFrom = (firstSeed: number, length: number): string[] =>
  Array.from({ length }, (_, i) => `../scenes/object_nav/home_${firstSeed + i}.json`);

export default defineSuite({
  description: "With no map, find furniture by name, by need or by a description: tune on 12 homes, and confirm on 25",
  scenes: [...homesFrom(5000, 12), ...homesFrom(6000, 25)],
});
