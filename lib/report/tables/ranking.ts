import type { ArmSummary } from "../../grade/mod.ts";

/** Whether every case that the arms drove is a search, so that SPL leads. */
export function isSearch(arms: readonly ArmSummary[]): boolean {
  return arms.every(({ leadMetric }) => leadMetric === "spl");
}

/** Whether they searched by exploring, and not by going through furniture for an item. */
export function isExploration(arms: readonly ArmSummary[]): boolean {
  return isSearch(arms) && arms.some(({ scored, placesSearched }) => scored > 0 && placesSearched === null);
}

/** The best first: by success and then by SPL, or the other way round in a search. */
export function ranked(arms: readonly ArmSummary[]): ArmSummary[] {
  const [first, second] = isSearch(arms) ? ["spl", "success"] as const : ["success", "spl"] as const;
  const lead = (a: ArmSummary, b: ArmSummary, metric: "success" | "spl"): number =>
    (b[metric]?.mean ?? -1) - (a[metric]?.mean ?? -1);
  return arms.toSorted((a, b) => lead(a, b, first) || lead(a, b, second));
}

/** The leaderboard's order: any pinned arms as the run lists them, and then the rest by rank. */
export function inRowOrder(arms: readonly ArmSummary[]): ArmSummary[] {
  return [...arms.filter(({ isPinned }) => isPinned), ...ranked(arms).filter(({ isPinned }) => !isPinned)];
}
