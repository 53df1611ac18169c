import { clamp } from "../../geometry/mod.ts";
import { sum } from "./descriptive.ts";
import { tQuantile } from "./student_t.ts";

/**
 * An estimate is a mean with its 95% interval. From too few independent cases, both ends are null.
 * @reference summary.json: inner objects
 */
export interface Estimate {
  /** The mean over cases, after averaging each case's seeds. */
  readonly mean: number;
  /** The interval's lower end. */
  readonly low: number | null;
  /** Its upper end. */
  readonly high: number | null;
}

/** One value for each case, grouped into clusters that vary independently. */
export type Clusters = readonly (readonly number[])[];

/**
 * The fewest independent units that give an interval of a mean or a difference, and so a verdict. Even if five all
 * point one way, chance does that once in 16 times.
 * @reference Statistics
 */
export const LEAST_UNITS = 6;

/** The correlation within a scene that the design effect is drawn toward, and how many scenes that prior is worth. */
const PRIOR_CORRELATION = 0.22;
const PRIOR_WEIGHT = 4;

/** The mean over cases, and its standard error with each cluster as one draw. */
export function clusteredMean(clusters: Clusters): { average: number; error: number; cases: number } {
  const cases = sum(clusters.map(({ length }) => length));
  const average = sum(clusters.map(sum)) / cases;
  const squares = sum(clusters.map((cluster) => (sum(cluster) - cluster.length * average) ** 2));
  return { average, cases, error: Math.sqrt(clusters.length / (clusters.length - 1) * squares) / cases };
}

/**
 * The interval of a mean, such as SPL's, is `m ± t·SE`, kept within the measure's range. Each case's seeds are averaged
 * to a value `x`, and `m` is the mean over the `N` cases. For `G` clusters, `SE = sqrt(G/(G−1) · Σ_clusters (Σ_cases
 * (x−m))²) / N`.
 * @reference Statistics
 */
export function meanEstimate(clusters: Clusters, least = 0, most = 1): Estimate {
  const { average, error } = clusteredMean(clusters);
  if (clusters.length < LEAST_UNITS) return { mean: average, low: null, high: null };
  const half = tQuantile(clusters.length - 1) * error;
  return { mean: average, low: clamp(average - half, least, most), high: clamp(average + half, least, most) };
}

/** How many cases are worth one independent case. The prior keeps it defined at 0% and 100%. */
function designEffect(clusters: Clusters, casesPerUnit: number): number {
  const { average, error, cases } = clusteredMean(clusters);
  const clusterSize = cases / clusters.length;
  const prior = casesPerUnit + PRIOR_CORRELATION * (clusterSize - casesPerUnit);
  // A few failures say little about how they cluster, so the data count for as many scenes as the rarer result would fill.
  const weight = Math.min(clusters.length - 1, clusters.length * Math.min(average, 1 - average));
  const observed = weight > 0 ? error ** 2 * cases / (average * (1 - average)) : 0;
  return clamp((PRIOR_WEIGHT * prior + weight * observed) / (PRIOR_WEIGHT + weight), 1, clusterSize);
}

/**
 * The interval of a rate, such as success, needs 2 clusters. It is Wilson's, on `N / D` cases, with the t quantile on
 * `G − 1 + W` degrees of freedom. The design effect `D` is drawn toward a prior, so that it is defined at 0% and 100%:
 * `D = (W·D₀ + w·SE²·N / (m(1−m))) / (W + w)`, kept between 1 and the cases per cluster `k`. For `u` cases per unit,
 * `D₀ = u + ρ (k − u)` and `w = min(G − 1, G·min(m, 1−m))`, with `W` = {@link PRIOR_WEIGHT} and `ρ` =
 * {@link PRIOR_CORRELATION}.
 * @reference Statistics
 */
export function rateEstimate(clusters: Clusters, casesPerUnit = 1): Estimate {
  const { average, cases } = clusteredMean(clusters);
  if (clusters.length < 2) return { mean: average, low: null, high: null };
  const n = cases / designEffect(clusters, casesPerUnit);
  const t = tQuantile(clusters.length - 1 + PRIOR_WEIGHT);
  const shrink = 1 + t * t / n;
  const middle = (average + t * t / (2 * n)) / shrink;
  const half = t * Math.sqrt(average * (1 - average) / n + t * t / (4 * n * n)) / shrink;
  return { mean: average, low: clamp(middle - half, 0, average), high: clamp(middle + half, average, 1) };
}
