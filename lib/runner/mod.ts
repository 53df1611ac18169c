/** Drives one episode, with no disk access. */

export * from "./backend.ts";
export * from "./dry_run.ts";
export * from "./episode.ts";
export { yieldToEventLoop } from "./event_loop.ts";
export { fallibleTwin, requestKey, requestStream, withMistakes, withPick, wrongAnswer } from "./fallible_twin.ts";
export type { Observer } from "./observer.ts";
export { episodeSetup, loadRunTasks } from "./setup.ts";
export * from "./shadows.ts";
export { loadTask } from "./user_task.ts";
