export { Decoder, TICK_S } from "./decoder.ts";
export { QUESTIONS } from "./questions.ts";
export { buildState } from "./state.ts";
export { twin } from "./twin.ts";
