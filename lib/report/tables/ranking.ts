import type { ArmSummary } from "../../grade/mod.ts";

/** The best first: by success, and then by SPL. */
export function ranked(arms: readonly ArmSummary[]): ArmSummary[] {
  const lead = (a: ArmSummary, b: ArmSummary, metric: "success" | "spl"): number =>
    (b[metric]?.mean ?? -1) - (a[metric]?.mean ?? -1);
  return arms.toSorted((a, b) => lead(a, b, "success") || lead(a, b, "spl"));
}
