/** Object search: the driving that all its arms share, and the ways of knowing where to look. */

export * from "./searcher.ts";
export * from "./table.ts";
export { ceilingWeights } from "./ceiling.ts";
export { placeWeights } from "./decoder.ts";
export { inOrder, MAX_OPTIONS, optionsFor, questionsFor, type SearchOptions, searchOptions } from "./questions.ts";
export { askInRounds } from "./rounds.ts";
export { ruleWeights } from "./rules.ts";
export { stateFor } from "./state.ts";
export { twin } from "./twin.ts";
