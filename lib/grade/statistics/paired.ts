import { type CaseValue, cluster, unitsOf } from "./cases.ts";
import { mean, sum } from "./descriptive.ts";
import { clusteredMean, type Estimate, LEAST_UNITS } from "./intervals.ts";
import { tPValue, tQuantile } from "./student_t.ts";

/**
 * A difference is an estimate of one arm less another, over the cases and seeds that both scored. It also has:
 * @reference Comparisons
 */
export interface Difference extends Estimate {
  /** Cases in which the first did better. */
  readonly wins: number;
  /** Cases in which they did the same. */
  readonly ties: number;
  /** Cases in which the first did worse. */
  readonly losses: number;
  /** Two-sided, from the same t statistic as the interval. */
  readonly p: number;
}

/** A `rate` is a share of yes-or-no results, a `score` runs from 0 to 1, and an `amount` has no bounds. */
export type Scale = "rate" | "score" | "amount";

/** A smaller difference is rounding error. */
const TIE = 1e-9;

/**
 * The standard error of the mean difference, had the same results come `copies` times over. For a rate it is at least
 * what independent units would give with one more win and one more loss, so that a run of ties proves little.
 */
export function differenceError(values: readonly CaseValue[], scale: Scale): (copies: number) => number {
  const { error } = clusteredMean(cluster(values));
  if (scale !== "rate") return (copies) => error / Math.sqrt(copies);
  const units = unitsOf(values).map((cases) => mean(cases)!);
  const total = sum(units);
  const squares = sum(units.map((value) => value ** 2));
  return (copies) => {
    const n = copies * units.length + 2;
    const least = Math.sqrt((copies * squares + 2 - (copies * total) ** 2 / n) / (n - 1) / n);
    return Math.max(error / Math.sqrt(copies), least);
  };
}

/**
 * A difference is taken in each case, over the seeds that both arms scored, and given as `mean ± t·SE`. For success,
 * `SE` is at least what independent units would give with one more win and one more loss, so a run of ties proves
 * little. The same holds for SPL where under {@link LEAST_UNITS} units have an arrival by either arm.
 * @param values There must be at least one.
 * @reference Statistics
 */
export function difference(values: readonly CaseValue[], scale: Scale): Difference {
  const clusters = cluster(values);
  const { average } = clusteredMean(clusters);
  const wins = values.filter(({ value }) => value > TIE).length;
  const losses = values.filter(({ value }) => value < -TIE).length;
  const counts = { wins, ties: values.length - wins - losses, losses };
  if (clusters.length < LEAST_UNITS) return { mean: average, low: null, high: null, ...counts, p: 1 };
  const error = differenceError(values, scale)(1);
  const half = tQuantile(clusters.length - 1) * error;
  const limit = scale === "amount" ? Infinity : 1;
  return {
    mean: average,
    low: Math.max(average - half, -limit),
    high: Math.min(average + half, limit),
    ...counts,
    p: wins + losses === 0 || average === 0 ? 1 : tPValue(average / error, clusters.length - 1),
  };
}
