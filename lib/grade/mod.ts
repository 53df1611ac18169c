/** Grades recordings against their scenes: metrics, causes of failure, summaries and comparisons. */

export * from "./compare.ts";
export { withContacts } from "./contact.ts";
export { type GradedEpisode, gradeEpisode, gradeLooseRecording, scoresOf } from "./episode.ts";
export type { Comparison } from "./head_to_head.ts";
export * from "./history.ts";
export { creditFor, isSameAnswer, ownAnswers, pickOf, probabilityOf } from "./metrics/answers.ts";
export * from "./metrics/episode_metrics.ts";
export { type MeasureEstimate, measureNamesOf, measuresIn, summarizeMeasures, valueIn } from "./measures.ts";
export * from "./shared_cases.ts";
export { kindKey, splitTitle, taskKey } from "./splits.ts";
export { type Cause, isNotRun, type Outcome } from "./outcome.ts";
export { roundForOutput } from "./rounding.ts";
export * from "./run.ts";
export type { SceneKind } from "./scene_kind.ts";
export { caseDifferences, caseKey, caseValues, cluster, LEAST_SCENES, rateOf } from "./statistics/cases.ts";
export { mean, present, sum, sumIfKnown } from "./statistics/descriptive.ts";
export { type Clusters, type Estimate, LEAST_UNITS, meanEstimate, rateEstimate } from "./statistics/intervals.ts";
export { type Difference, difference, type Scale } from "./statistics/paired.ts";
export * from "./statistics/verdict.ts";
export { type ArmSummary, asAnswered, type Behaviour, type Board, type Summary } from "./summary.ts";
export { inheritedTwinNote } from "./twin_agreement.ts";
export { type Calibration, calibrationText } from "./statistics/calibration.ts";
export type { QuestionSummary } from "./metrics/question_summary.ts";
export { sampleEvenly } from "./diagnosis/span.ts";
export { chancesOf, searchSteps } from "./metrics/search.ts";
export { weakestTags } from "./weakest_tags.ts";
