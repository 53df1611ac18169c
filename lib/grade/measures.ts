import type { Manifest } from "../recording/mod.ts";
import { METRIC_NAMES, type Result } from "./metrics/episode_metrics.ts";
import { caseValues, cluster, rateOf } from "./statistics/cases.ts";
import { type Estimate, meanEstimate } from "./statistics/intervals.ts";

/** A task's own measure over some episodes. */
export interface MeasureEstimate extends Estimate {
  /** Whether its values are booleans, so that the mean is the share that are true. */
  readonly isRate: boolean;
}

const BUILT_IN: ReadonlySet<string> = new Set(METRIC_NAMES);

/** The measures of a run's tasks. Tasks that use the same name share its column. */
export function measureNamesOf({ tasks = [] }: Pick<Manifest, "tasks">): string[] {
  return [...new Set(tasks.flatMap(({ measures }) => measures))];
}

/** The columns that some results have beyond the built-in ones. */
export function measuresIn(results: readonly Result[]): string[] {
  const oneOfEachTask = new Map(results.map((result) => [result.task, result])).values();
  return [...new Set(oneOfEachTask.flatMap(Object.keys))].filter((name) => !BUILT_IN.has(name));
}

/** A column of numbers or booleans; null where the result lacks it. */
export function valueIn(result: Result, name: string): number | boolean | null {
  return (result as Record<string, unknown>)[name] as number | boolean | undefined ?? null;
}

/** A result with a column for each name, after the built-in ones. */
export function withMeasures(result: Result, names: readonly string[], values: Record<string, unknown> = {}): Result {
  const columns = names.filter((name) => !BUILT_IN.has(name)).map((name) => [name, values[name] ?? null]);
  return columns.length > 0 ? { ...result, ...Object.fromEntries(columns) } : result;
}

export function isRateIn(results: readonly Result[], name: string): boolean {
  return results.every((result) => typeof valueIn(result, name) !== "number");
}

/**
 * The mean or rate of each measure, by the leaderboard's rule; null where no episode has a value. Its range is unknown,
 * so its interval goes below zero only if some value does.
 */
export function summarizeMeasures(
  results: readonly Result[],
  names: readonly string[],
): Record<string, MeasureEstimate | null> {
  const estimateOf = (name: string): MeasureEstimate | null => {
    const values = caseValues(results, (result) => valueIn(result, name));
    if (values.length === 0) return null;
    const isRate = isRateIn(results, name);
    const least = results.some((result) => Number(valueIn(result, name)) < 0) ? -Infinity : 0;
    return { ...isRate ? rateOf(values) : meanEstimate(cluster(values), least, Infinity), isRate };
  };
  return Object.fromEntries(names.map((name) => [name, estimateOf(name)]));
}
