import type { EpisodeKey, RecordedAnswer } from "../../recording/mod.ts";
import { type Condition, type FieldValue, holds } from "./state_fields.ts";

/** One answer to a request that was not seen before, beside the twin's. */
export interface Sample {
  readonly fields: ReadonlyMap<string, FieldValue>;
  readonly own: RecordedAnswer;
  readonly twinPick: string;
  readonly isWrong: boolean;
  /** Whether it is a right pick, given with clearly less probability than the twin gives it. */
  readonly isUnsure: boolean;
  readonly key: EpisodeKey;
  readonly decision: number;
  /** The same for all the answers to one request. */
  readonly requestHash: string;
}

/** The requests in which a question goes wrong. */
export interface Situation {
  readonly when: readonly Condition[];
  /** The right answers that get mistaken, where it is only some of them. */
  readonly twinPicks?: readonly string[];
}

/** Answers, and the wrong ones among them. */
export interface ErrorCount {
  readonly asked: number;
  readonly wrong: number;
}

export function isIn(
  { when, twinPicks }: Situation,
  { fields, twinPick }: Pick<Sample, "fields" | "twinPick">,
): boolean {
  return (twinPicks?.includes(twinPick) ?? true) && when.every((condition) => holds(condition, fields));
}

export function countErrors(samples: readonly Sample[]): ErrorCount {
  return { asked: samples.length, wrong: samples.filter(({ isWrong }) => isWrong).length };
}

export function errorRateOf({ asked, wrong }: ErrorCount): number {
  return wrong / (asked || 1);
}

function logLikelihood(asked: number, wrong: number): number {
  const term = (count: number): number => count === 0 ? 0 : count * Math.log(count / asked);
  return term(wrong) + term(asked - wrong);
}

/** The log-likelihood gained by giving a part of the answers a higher error rate than the rest; 0 if it is not higher. */
export function evidenceFor(part: ErrorCount, whole: ErrorCount): number {
  if (part.wrong * whole.asked <= whole.wrong * part.asked) return 0;
  return logLikelihood(part.asked, part.wrong) + logLikelihood(whole.asked - part.asked, whole.wrong - part.wrong) -
    logLikelihood(whole.asked, whole.wrong);
}
