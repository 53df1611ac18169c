/** Makes search cases: for each start and item, a request by name, one by need and one with a clue. */

export { type AddedSearches, withSearchCases } from "./cases.ts";
