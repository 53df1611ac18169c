import { type CaseValue, caseValues, cluster, type EpisodeId, rateOf } from "./cases.ts";
import { mean, percentile, present, sum, sumIfKnown } from "./descriptive.ts";
import { type Estimate, meanEstimate } from "./intervals.ts";

/** A row of results, as statistics see it. */
export interface Row extends EpisodeId {
  readonly [metric: string]: unknown;
}

/** Turns one metric of an arm's episodes into a figure for its summary. */
export type Summarizer<Figure> = (rows: readonly Row[], metric: string) => Figure;

function column(rows: readonly Row[], metric: string): (number | null)[] {
  return rows.map((row) => row[metric] as number | null);
}

function withInterval(method: (values: readonly CaseValue[]) => Estimate): Summarizer<Estimate | null> {
  return (rows, metric) => {
    const values = caseValues(rows, (row) => row[metric] as number | boolean | null);
    return values.length > 0 ? method(values) : null;
  };
}

/** The share of cases for which a yes-or-no metric holds, with its 95% interval. */
export const RATE: Summarizer<Estimate | null> = withInterval(rateOf);

/** The mean over cases of a score from 0 to 1, with its 95% interval. */
export const SCORE: Summarizer<Estimate | null> = withInterval((values) => meanEstimate(cluster(values)));

export const MEAN: Summarizer<number | null> = (rows, metric) => mean(present(column(rows, metric)));

export const MEDIAN: Summarizer<number | null> = (rows, metric) => percentile(present(column(rows, metric)), 0.5);

export const SUM: Summarizer<number> = (rows, metric) => sum(present(column(rows, metric)));

export const SUM_IF_KNOWN: Summarizer<number | null> = (rows, metric) => sumIfKnown(column(rows, metric));

/** The mean in which each episode counts as often as another metric says. */
export function meanWeightedBy(weight: string): Summarizer<number | null> {
  return (rows, metric) => {
    const measured = rows.filter((row) => row[metric] !== null);
    const weights = SUM(measured, weight);
    return weights ? sum(measured.map((row) => Number(row[metric]) * Number(row[weight]))) / weights : null;
  };
}
