import { sum } from "../../grade/statistics/descriptive.ts";
import type { Costs } from "./explanation.ts";

/**
 * A loss of success or SPL below this is too small to act on. A question that is worth less in both does not matter.
 * @reference explain
 */
const SLIGHT = 0.02;
/**
 * An imitation is rough, so two prices agree if they are within this share of each other. Patterns of one question stay
 * apart only if their prices add up so. A price that exceeds the gap by more, or the gap's interval, is worded as in
 * doubt. Findings whose cost is unclear and under this share of the gap share one line.
 * @reference explain
 */
const TOLERANCE = 1 / 3;

export function isSlight(loss: number): boolean {
  return loss < SLIGHT;
}

/** Whether an interval shows a loss. */
export function isClear({ successCost, splCost }: Costs): boolean {
  return [successCost, splCost].some(({ low }) => low !== null && low >= 0.005);
}

/** A price that is unclear but a large part of the gap is not dismissed, since a short run has wide intervals. */
export function isCostless(costs: Costs, gap: Costs): boolean {
  return !isClear(costs) && costs.splCost.mean < Math.max(SLIGHT, TOLERANCE * gap.splCost.mean);
}

/** Whether a price is more than the model lost in all, so that the imitation cannot be a true one. */
export function exceedsGap({ successCost, splCost }: Costs, gap: Costs): boolean {
  const mostSpl = Math.min((1 + TOLERANCE) * gap.splCost.mean, gap.splCost.high ?? 1);
  const isAbove = ({ mean }: Costs["splCost"], whole: Costs["splCost"], most: number): boolean =>
    mean > most && !isSlight(mean - Math.max(0, whole.mean));
  return isAbove(splCost, gap.splCost, mostSpl) || isAbove(successCost, gap.successCost, gap.successCost.high ?? 1);
}

/** Whether mistakes cost clearly more one by one than together, as when they spoil the same episodes. */
export function overlaps(parts: readonly Costs[], whole: Costs): boolean {
  return !addsUp(parts, whole) && sum(parts.map(({ splCost }) => splCost.mean)) > whole.splCost.mean;
}

/** Whether the prices of a mistake's parts come to that of the whole, so that each is a mistake in its own right. */
export function addsUp(parts: readonly Costs[], { splCost: whole }: Costs): boolean {
  const total = sum(parts.map(({ splCost }) => splCost.mean));
  return Math.abs(total - whole.mean) <= Math.max(SLIGHT, TOLERANCE * whole.mean);
}
