/** What a finding is, how findings are searched for, and how they are worded. Nothing here drives an episode. */

export * from "./explanation.ts";
export { fieldFollowed, groupPatterns, type JointAnswer, jointAnswers, type Mistake } from "./mistakes.ts";
export { type Habits, habitsIn, learnHabits } from "./habits.ts";
export { addsUp } from "./costs.ts";
export { findPatterns, type Pattern } from "./patterns.ts";
export { countErrors, errorRateOf, isIn, type Sample, type Situation } from "./situation.ts";
export { type Condition, stateFields } from "./state_fields.ts";
export * from "./words.ts";
