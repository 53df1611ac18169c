import { Path, type Point, round } from "../geometry/mod.ts";
import { randomStream, uniform } from "../random/mod.ts";
import { parseScene, ROBOT_PRESETS, type Scene } from "../scene/mod.ts";

/** For each level, the width of a winding lane that is kept free, and how many posts are tried. */
export const CLUTTER_LEVELS = {
  open: { laneM: 1.4, posts: 15 },
  medium: { laneM: 1.1, posts: 35 },
  tight: { laneM: 0.9, posts: 70 },
  very_tight: { laneM: 0.75, posts: 120 },
} as const;

const WIDTH_M = 5;
const LENGTH_M = 12;

/**
 * A field of posts for a Jackal to cross, which always has one way through. A touch ends the episode. It is tagged
 * `open`, `medium`, `tight` or `very_tight`.
 *
 * @reference Generated scenes
 */
export function generateClutter(level: keyof typeof CLUTTER_LEVELS, seed: number): Scene {
  const { laneM, posts } = CLUTTER_LEVELS[level];
  const random = randomStream(seed, level, "clutter");
  const lane = new Path([2, 4, 6, 8, 10].map((y): Point => [uniform(random, 1, WIDTH_M - 1), y]));
  const obstacles = Array.from({ length: posts }, (_, i) => ({
    id: `post_${i + 1}`,
    label: "post",
    shape: "circle",
    center: [round(uniform(random, 0, WIDTH_M), 2), round(uniform(random, 3, 9), 2)] as const,
    radiusM: round(uniform(random, 0.07, 0.2), 2),
  })).filter(({ center, radiusM }) => lane.project(...center).offsetM >= laneM / 2 + radiusM);
  return parseScene({
    format: "naveval-scene/1",
    id: `${level}_${seed}`,
    tags: [level],
    bounds: [0, 0, WIDTH_M, LENGTH_M],
    robot: ROBOT_PRESETS.jackal,
    obstacles,
    cases: [{
      id: "cross",
      start: [WIDTH_M / 2, 1, 1.57],
      goal: { point: [WIDTH_M / 2, 11] },
      arrivalM: 0.5,
      arrival: "entered",
      contact: "end",
      timeLimitS: 100,
    }],
  });
}
