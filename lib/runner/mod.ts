/** Drives episodes: the loop, the agent's session, and their scheduling. */

export { yieldToEventLoop } from "./event_loop.ts";
export * from "./backend.ts";
export * from "./dry_run.ts";
export { driveWithTwin, replayEpisode } from "./replay.ts";
export type { Observer } from "./observer.ts";
export { isShadowed, shadowingArmsOf, twinAnswersTo } from "./shadows.ts";
export { fallibleTwin, requestStream, withPick, wrongAnswer } from "./fallible_twin.ts";
export { timeLimitS } from "./recorder.ts";
