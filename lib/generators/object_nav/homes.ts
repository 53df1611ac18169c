import { appearancesOf } from "../../camera/mod.ts";
import { parseScene, type Scene } from "../../scene/mod.ts";
import { furnishedHome } from "../homes/mod.ts";
import { GOAL_KINDS, withObjectNavCases } from "./cases.ts";
import type { Split } from "./wordings.ts";

const STARTS_PER_HOME = 4;
const STYLES_OF_SPLIT = { tuning: [0, 1], held_out: [2, 3] };

/** A home without items, in which every piece has its colour, and one of the split's styles, written down. */
function styledHome(seed: number, split: Split): Scene {
  const { items: _items, ...home } = furnishedHome(seed);
  const appearances = appearancesOf(home);
  const styles = STYLES_OF_SPLIT[split];
  const obstacles = home.obstacles.map((obstacle) => {
    const look = appearances.get(obstacle.id);
    return look ? { ...obstacle, color: look.color, style: styles[look.style % styles.length] } : obstacle;
  });
  return parseScene({ ...home, credit: "The requests are model-labelled.", obstacles });
}

/** Homes from `firstSeed` on, with their ObjectNav cases. Each asks for what the earlier ones have asked for least. */
export function* objectNavHomes(firstSeed: number, split: Split): Generator<Scene, never> {
  const tally = new Map<string, number>();
  for (let seed = firstSeed;; seed++) {
    yield withObjectNavCases(styledHome(seed, split), STARTS_PER_HOME, seed, { split, kinds: GOAL_KINDS, tally });
  }
}
