/** What a finding is, how findings are searched for, and how they are worded. Nothing here drives an episode. */

export {
  type CurvePoint,
  type ExplainedArm,
  type Explanation,
  EXPLANATION_FILE,
  type Finding,
  readExplanation,
  resultsHash,
} from "./explanation.ts";
export { findPatterns, type Pattern } from "./patterns.ts";
export { countErrors, errorRateOf, isIn, type Sample, type Situation } from "./situation.ts";
export { type Condition, stateFields } from "./state_fields.ts";
export * from "./words.ts";
