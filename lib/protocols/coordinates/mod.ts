/** The protocol of `typesafe_policy`: the model reads world coordinates and picks one of five steps. */

export { CoordinateDecoder, type CoordinateOptions, TICK_S } from "./decoder.ts";
export { QUESTIONS } from "./questions.ts";
export { buildState } from "./state.ts";
export { twin } from "./twin.ts";
