import type { RecordedAnswer } from "../../recording/mod.ts";
import { binOf } from "../statistics/calibration.ts";
import { sum } from "../statistics/descriptive.ts";
import { type AnswerPair, creditFor, pickOf, probabilityOf } from "./answers.ts";

/** One answer, as what was picked and where that stood in the list of options. */
interface Pick {
  readonly key: string;
  readonly place: number | string;
}

/** How often the model gave one answer where the twin gave another, or the same. */
interface AnswerCount {
  readonly question: string;
  readonly model: Pick;
  readonly twin: Pick;
  /** The tenth of the range from 0 to 1 that the model's probability for its pick fell in, if it gave one. */
  readonly confidenceBin?: number;
  count: number;
  /** Sums over those answers: the credit for the pick, and its probability to the model and to the twin. */
  credit: number;
  modelProbability: number;
  twinProbability: number;
}

/** The answers that a model and its twin gave to the same requests. */
export type AnswerTally = readonly AnswerCount[];

/** The twin must depart from its commonest answer this often for a question to depend on the state. */
const LEAST_TWIN_VARIETY = 0.1;
const LEAST_TWIN_DEPARTURES = 3;
const LEAST_ANSWERS = 10;
/** A model hardly changes its answer if it departs from its commonest this rarely, and far more rarely than the twin. */
const MOST_MODEL_VARIETY = 0.05;
const MOST_SHARE_OF_TWIN_VARIETY = 0.2;

function toPick(answer: RecordedAnswer): Pick {
  const key = pickOf(answer);
  return { key, place: "options" in answer ? answer.options.indexOf(key) : key };
}

export function tallyAnswers(pairs: readonly AnswerPair[]): AnswerTally {
  const counts = new Map<string, AnswerCount>();
  for (const { question, own, twin } of pairs) {
    if (!twin) continue;
    const confidence = probabilityOf(own, pickOf(own));
    const confidenceBin = confidence && binOf(confidence);
    const pair = { question, model: toPick(own), twin: toPick(twin), confidenceBin };
    const sums = counts.getOrInsert(JSON.stringify(pair), {
      ...pair,
      count: 0,
      credit: 0,
      modelProbability: 0,
      twinProbability: 0,
    });
    sums.count++;
    sums.credit += creditFor(own, twin);
    sums.modelProbability += confidence ?? 0;
    sums.twinProbability += probabilityOf(twin, pickOf(own)) ?? 0;
  }
  return [...counts.values()];
}

export function total(counts: AnswerTally): number {
  return sum(counts.map(({ count }) => count));
}

/** How many answers differ from the commonest. Always taking the first option of a shuffled list is no variety. */
function departures(counts: AnswerTally, who: "model" | "twin"): number {
  const commonest = (field: keyof Pick): number =>
    Math.max(...Map.groupBy(counts, (count) => count[who][field]).values().map(total));
  return total(counts) - Math.max(commonest("key"), commonest("place"));
}

function varies(counts: AnswerTally): boolean {
  return departures(counts, "twin") >= Math.max(LEAST_TWIN_DEPARTURES, LEAST_TWIN_VARIETY * total(counts));
}

export function byQuestion(tally: AnswerTally): AnswerTally[] {
  return [...Map.groupBy(tally, ({ question }) => question).values()];
}

/**
 * An arm ignores the state if its answers hardly change while its twin's do. The test uses the questions on which the
 * twin departs from its commonest answer {@link LEAST_TWIN_DEPARTURES} times, and in a share of
 * {@link LEAST_TWIN_VARIETY}. On all of them, the model's share must be at most {@link MOST_MODEL_VARIETY}, and
 * {@link MOST_SHARE_OF_TWIN_VARIETY} of the twin's. Always taking one position in a shuffled list counts as one answer.
 * A model that never moves the robot sees too few states for that, so it is flagged if all its answers are constant,
 * one is mostly wrong, and the twin's vary on its own drive.
 * @reference Statistics
 */
export function ignoresState(tally: AnswerTally, twinsOwnDrive: AnswerTally): boolean {
  const questions = byQuestion(tally);
  const isConstant = (counts: AnswerTally): boolean =>
    departures(counts, "model") <= MOST_MODEL_VARIETY * total(counts);
  const varied = questions.filter(varies);
  if (varied.length > 0) {
    return varied.every((counts) =>
      isConstant(counts) && departures(counts, "model") <= MOST_SHARE_OF_TWIN_VARIETY * departures(counts, "twin")
    );
  }
  const isMostlyWrong = (counts: AnswerTally): boolean =>
    total(counts) >= LEAST_ANSWERS &&
    total(counts.filter(({ model, twin }) => model.key !== twin.key)) > total(counts) / 2;
  const twinChanges = byQuestion(twinsOwnDrive).some((counts) => departures(counts, "twin") > 0);
  return twinChanges && questions.every(isConstant) && questions.some(isMostlyWrong);
}
