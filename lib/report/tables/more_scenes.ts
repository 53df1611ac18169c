import { CASES_PER_FRESH_HOME, type Difference, LEAST_UNITS, type SceneKind } from "../../grade/mod.ts";
import { count } from "./format.ts";

/** The scenes that a comparison was made on. */
export interface SceneSet {
  readonly scenes: number;
  readonly sceneKind?: SceneKind;
}

/** How many scenes each suite of a fixed size has. */
export const SUITE_SCENES = { clutter: 60, crowds: 540, search: 28 };

const MAKE_SEARCHES = "scene generate and scene cases --task search make more";

function supply({ scenes, sceneKind = "other" }: SceneSet, more: number, cases: number): string {
  if (sceneKind === "other") return " like these would settle it";
  if (sceneKind === "homes") {
    return ` would settle it: add --suite fresh_homes --limit ${cases + more * CASES_PER_FRESH_HOME}`;
  }
  const left = Math.max(0, SUITE_SCENES[sceneKind] - scenes);
  if (left >= more) return ` would settle it: run more of --suite ${sceneKind}, which has another ${left}`;
  const shortfall = ` would settle it, but --suite ${sceneKind} has ${left > 0 ? `only another ${left}` : "no more"}`;
  return sceneKind === "search" ? `${shortfall}: ${MAKE_SEARCHES}` : shortfall;
}

/** What more scenes of the same kind would do for an undecided difference. */
export function moreScenesAdvice(
  { low, moreScenes, wins, ties, losses }: Difference & { readonly moreScenes?: number | null },
  set: SceneSet,
): string {
  if (low === null) return `A verdict takes at least ${LEAST_UNITS} independent cases.`;
  if (!moreScenes) return "More scenes are unlikely to settle it.";
  return `About ${count(moreScenes, "more scene")}${supply(set, moreScenes, wins + ties + losses)}.`;
}
