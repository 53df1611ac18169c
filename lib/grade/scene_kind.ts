import type { SceneEntry } from "../recording/mod.ts";
import type { Result } from "./metrics/episode_metrics.ts";

/** The bundled family that some scenes all belong to; `other` for the user's own, for one-off scenes and for a mixture. */
export type SceneKind = "homes" | "clutter" | "crowds" | "search" | "other";

const BUNDLED_FILES: readonly [SceneKind, RegExp][] = [
  ["homes", /scenes[\\/](homes[\\/]home_\d+|apartment)\.json$/],
  ["search", /scenes[\\/]search[\\/]home_\d+\.json$/],
];
const GENERATED_IDS: readonly [SceneKind, RegExp][] = [
  ["homes", /^home_\d+$/],
  ["clutter", /^(open|medium|tight|very_tight)_\d+$/],
  ["crowds", /^(circle|corridor|doorway)_\d+$/],
];

function kindOf({ id, file }: SceneEntry): SceneKind {
  const known = file === undefined
    ? GENERATED_IDS.find(([, pattern]) => pattern.test(id))
    : BUNDLED_FILES.find(([, pattern]) => pattern.test(file));
  return known?.[0] ?? "other";
}

/** The kind of the scenes that these episodes were driven in. */
export function sceneKindOf(scenes: readonly SceneEntry[], results: readonly Pick<Result, "scene">[]): SceneKind {
  const driven = new Set(results.map(({ scene }) => scene));
  const kinds = [...new Set(scenes.filter(({ id }) => driven.has(id)).map(kindOf))];
  return kinds.length === 1 ? kinds[0] : "other";
}
