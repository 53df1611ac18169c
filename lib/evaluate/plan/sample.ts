import { sha256 } from "../../input/mod.ts";
import type { Case, Scene } from "../../scene/mod.ts";

/** A case with its scene. */
export interface SceneCase {
  readonly scene: Scene;
  readonly testCase: Case;
}

/** The first of each group, then the second of each, and so on. The keys' hashes shuffle the groups. */
function inTurns(cases: readonly SceneCase[], [keyOf, ...finer]: ((one: SceneCase) => string)[]): SceneCase[] {
  if (!keyOf) return [...cases];
  const groups = [...Map.groupBy(cases, (one) => sha256(keyOf(one)))].sort(([a], [b]) => a < b ? -1 : 1);
  return groups.flatMap(([, group]) => inTurns(group, finer).map((one, turn) => ({ one, turn })))
    .sort((a, b) => a.turn - b.turn).map(({ one }) => one);
}

/**
 * `--sample` spreads its cases over the scenes and then over their starts. It is the same every time, a larger sample
 * holds a smaller one, and each kind of request gets the same starts.
 *
 * @reference Runs
 */
export function sampleOf(cases: readonly SceneCase[], size: number): SceneCase[] {
  return inTurns(cases, [
    ({ scene }) => scene.id,
    ({ scene, testCase }) => `${scene.id} ${testCase.start}`,
    ({ scene, testCase }) => `${scene.id} ${testCase.id}`,
  ]).slice(0, size);
}
