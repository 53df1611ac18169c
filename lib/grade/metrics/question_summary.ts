import { type Calibration, calibrationOf } from "../statistics/calibration.ts";
import { sum } from "../statistics/descriptive.ts";
import { type AnswerTally, byQuestion, total } from "./answer_tally.ts";

/**
 * Each of an arm's `questions` sets a model's answers to one question beside its twin's answers to the same requests.
 * @reference summary.json: inner objects
 */
export interface QuestionSummary {
  /** The question's id. */
  readonly id: string;
  /** How often it was answered. */
  readonly asked: number;
  /** The share of answers that the twin also gives. */
  readonly agreement: number;
  /** What always giving the twin's commonest answer would score. Agreement below this shows no skill. */
  readonly constantAgreement: number;
  /**
   * The mean of the twin's probability for the model's pick over that for its own, which gives part credit where
   * options are nearly equal.
   */
  readonly weightedAgreement: number;
  /** How often each answer was given for each of the twin's, the commonest first. */
  readonly confusion: readonly { readonly twin: string; readonly model: string; readonly count: number }[];
  /** The model's confidence against the twin's probability for its pick; null with no probabilities, or too few. */
  readonly calibration: Calibration | null;
}

function calibrationAgainstTwin(tally: AnswerTally): Calibration | null {
  const measured = tally.filter(({ confidenceBin }) => confidenceBin !== undefined);
  return calibrationOf(
    [...Map.groupBy(measured, ({ confidenceBin }) => confidenceBin).values()].map((own) => ({
      count: total(own),
      confidence: sum(own.map(({ modelProbability }) => modelProbability)) / total(own),
      accuracy: sum(own.map(({ twinProbability }) => twinProbability)) / total(own),
    })),
  );
}

export function summarizeQuestions(tally: AnswerTally): QuestionSummary[] {
  return byQuestion(tally).map((counts) => {
    const asked = total(counts);
    const cells = Map.groupBy(counts, ({ twin, model }) => JSON.stringify([twin.key, model.key]));
    return {
      id: counts[0].question,
      asked,
      agreement: total(counts.filter(({ model, twin }) => model.key === twin.key)) / asked,
      constantAgreement: Math.max(...Map.groupBy(counts, ({ twin }) => twin.key).values().map(total)) / asked,
      weightedAgreement: sum(counts.map(({ credit }) => credit)) / asked,
      confusion: [...cells.values()].map((own) => ({
        twin: own[0].twin.key,
        model: own[0].model.key,
        count: total(own),
      }))
        .sort((a, b) => b.count - a.count),
      calibration: calibrationAgainstTwin(counts),
    };
  });
}
